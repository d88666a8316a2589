package thumbs

import (
	"context"
	"fmt"

	"github.com/thumbnote/thumbnote/domain/thumb"
)

// idsRemembered bounds the memory that saves asking the host twice.
const idsRemembered = 200_000

// hostDirectory is the Directory of the users and notes that a Host has.
type hostDirectory struct {
	users existenceCache[thumb.UserID]
	notes existenceCache[thumb.NoteID]
}

func newHostDirectory(host Host) *hostDirectory {
	d := new(hostDirectory)
	d.users.ask = func(ctx context.Context, ids []thumb.UserID) error {
		names, err := host.Names(ctx, ids)
		for id := range names {
			d.users.exists[id] = true
		}
		return err
	}
	d.notes.ask = func(ctx context.Context, ids []thumb.NoteID) error {
		notes, err := host.Notes(ctx, thumb.Operator, ids)
		for i, note := range notes {
			d.notes.exists[ids[i]] = note != nil
		}
		return err
	}
	return d
}

func (d *hostDirectory) Identify(ctx context.Context, rows []*Row) error {
	if err := d.users.learn(ctx, rows, func(row *Row) thumb.UserID { return row.User }); err != nil {
		return err
	}
	if err := d.notes.learn(ctx, rows, func(row *Row) thumb.NoteID { return row.Note }); err != nil {
		return err
	}
	for _, row := range rows {
		if !d.users.exists[row.User] {
			row.Bad = fmt.Errorf("%w user %d", ErrUnknown, row.User)
		} else if !d.notes.exists[row.Note] {
			row.Bad = fmt.Errorf("%w note %s", ErrUnknown, row.Note)
		}
	}
	return nil
}

func (*hostDirectory) Commands(_ context.Context, rows []Row) ([]thumb.Command, error) {
	commands := make([]thumb.Command, len(rows))
	for i, row := range rows {
		commands[i] = thumb.Command{Thumb: row.Thumb, Action: thumb.On}
	}
	return commands, nil
}

// existenceCache remembers which ids the host knows.
type existenceCache[ID comparable] struct {
	exists map[ID]bool
	ask    func(context.Context, []ID) error // marks those that exist
}

func (c *existenceCache[ID]) learn(ctx context.Context, rows []*Row, idOf func(*Row) ID) error {
	if c.exists == nil || len(c.exists) > idsRemembered {
		c.exists = map[ID]bool{}
	}
	var strangers []ID
	for _, row := range rows {
		if _, met := c.exists[idOf(row)]; !met {
			c.exists[idOf(row)], strangers = false, append(strangers, idOf(row))
		}
	}
	if strangers == nil {
		return nil
	}
	return c.ask(ctx, strangers)
}
