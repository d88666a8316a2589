package items

import (
	"context"
	"iter"
	"slices"

	"github.com/thumbnote/thumbnote/application/thumbs"
	"github.com/thumbnote/thumbnote/domain/item"
	"github.com/thumbnote/thumbnote/domain/thumb"
)

// ImportRows is thumbs.Transfer.Import for rows that name their Member. Each thumb that it adds is an event.
func (s *Service) ImportRows(ctx context.Context, rows iter.Seq2[thumbs.Row, error], staging thumbs.Staging, options thumbs.ImportOptions) (thumbs.Imported, error) {
	if err := s.Sweep(ctx); err != nil { // an earlier deletion would take the thumbs, which have old times
		return thumbs.Imported{}, err
	}
	return s.transfer().Import(ctx, directory{s}, rows, staging, options)
}

// EachThumb visits the active thumbs of one kind, or if that is empty of all, in flat memory.
func (s *Service) EachThumb(ctx context.Context, kind string, visit func(item.Pair, thumb.Time) error) error {
	if err := s.Sweep(ctx); err != nil {
		return err
	}
	return s.transfer().Export(ctx, func(found []thumb.Thumb) error {
		var users []thumb.UserID
		for _, t := range found {
			if its, _ := item.Of(t.Note); kind == "" || its == kind {
				users = append(users, t.User)
			}
		}
		names, err := s.repos.Members.Names(ctx, users)
		for i := 0; err == nil && i < len(found); i++ {
			if name, known := names[found[i].User]; known { // or they are of another kind, or have just been deleted
				its, id := item.Of(found[i].Note)
				err = visit(item.Pair{Kind: its, Item: id, User: name}, found[i].Time)
			}
		}
		return err
	})
}

func (s *Service) transfer() thumbs.Transfer {
	return thumbs.Transfer{Store: s.store, Drainer: s.store, Thumbs: s.repos.Thumbs}
}

// directory implements thumbs.Directory. Nobody is unknown to it: a new member is added with their first thumb.
type directory struct{ service *Service }

func (d directory) Identify(ctx context.Context, rows []*thumbs.Row) error {
	members := make([]item.Member, len(rows))
	for i, row := range rows {
		members[i] = row.Member
	}
	users, err := d.service.repos.Members.FindAll(ctx, members)
	for i, user := range users {
		rows[i].User = user
	}
	return err
}

func (d directory) Commands(ctx context.Context, rows []thumbs.Row) ([]thumb.Command, error) {
	all := make([]thumb.Command, 0, len(rows))
	for chunk := range slices.Chunk(rows, MaxChanges) {
		changes := make([]Change, len(chunk))
		for i, row := range chunk {
			kind, id := item.Of(row.Note)
			changes[i] = Change{Kind: kind, Item: id, User: row.Member.User, On: true}
		}
		commands, err := d.service.commands(ctx, changes)
		if err != nil {
			return nil, err
		}
		for i := range commands {
			commands[i].Time = chunk[i].Time
		}
		all = append(all, commands...)
	}
	return all, nil
}
