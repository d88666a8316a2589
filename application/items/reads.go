package items

import (
	"cmp"
	"context"
	"slices"

	"github.com/thumbnote/thumbnote/application/thumbs"
	"github.com/thumbnote/thumbnote/domain/fault"
	"github.com/thumbnote/thumbnote/domain/item"
	"github.com/thumbnote/thumbnote/domain/paging"
	"github.com/thumbnote/thumbnote/domain/thumb"
)

// Limits of reads.
const (
	MaxStatusItems = paging.MaxSize
	MaxStatusFans  = 10
	topListSize    = 1000
)

// StatusQuery asks about some items of one kind.
type StatusQuery struct {
	Kind  string
	Items []string
	User  string // whose thumbs to show, or empty
	Fans  int    // how many of each item's latest fans to name
}

func (q StatusQuery) check() error {
	errs := []error{item.CheckKind(q.Kind)}
	if q.User != "" {
		errs = append(errs, item.CheckUser(q.User))
	}
	if len(q.Items) > MaxStatusItems {
		return tooMany("itemIds", MaxStatusItems)
	}
	if q.Fans < 0 || q.Fans > MaxStatusFans {
		return fault.OutOfRange("fans", 0, MaxStatusFans)
	}
	for _, id := range q.Items {
		errs = append(errs, item.CheckID("itemIds", id))
	}
	return cmp.Or(errs...)
}

// Status is an item's count, and whether the user's thumb is in it.
type Status struct {
	Item  string
	Count int64
	On    bool
	Fans  []string // latest first, and up to one drain behind
}

// Status answers q.Items[i] at i.
func (s *Service) Status(ctx context.Context, q StatusQuery) (statuses []Status, err error) {
	if err := q.check(); err != nil || len(q.Items) == 0 {
		return nil, err
	}
	user, notes := thumb.Anyone, make([]thumb.NoteID, len(q.Items))
	for i, id := range q.Items {
		notes[i] = item.NoteOf(q.Kind, id)
	}
	if q.User != "" {
		if user, err = s.repos.Members.Find(ctx, item.Member{Kind: q.Kind, User: q.User}); err != nil {
			return nil, err
		}
	}
	states, err := s.store.States(ctx, user, notes)
	if err != nil {
		return nil, err
	}
	fans, err := s.latestFans(ctx, notes, q.Fans)
	statuses = make([]Status, len(notes))
	for i, note := range notes {
		statuses[i] = Status{q.Items[i], states[i].Count, states[i].On, fans[note]}
	}
	return statuses, err
}

func (s *Service) latestFans(ctx context.Context, notes []thumb.NoteID, limit int) (map[thumb.NoteID][]string, error) {
	named := map[thumb.NoteID][]string{}
	if limit == 0 {
		return named, nil
	}
	thumbs.MarkIfStalled(ctx, s.store)
	latest, err := s.repos.Thumbs.LatestFans(ctx, slices.Compact(slices.Sorted(slices.Values(notes))), limit)
	if err != nil {
		return nil, err
	}
	var users []thumb.UserID
	for _, fans := range latest {
		users = append(users, usersOf(fans)...)
	}
	names, err := s.repos.Members.Names(ctx, users)
	for note, fans := range latest {
		for _, fan := range fans {
			if name, known := names[fan.User]; known { // or they have just been deleted
				named[note] = append(named[note], name)
			}
		}
	}
	return named, err
}

func usersOf(fans []thumb.Fan) []thumb.UserID {
	users := make([]thumb.UserID, len(fans))
	for i, fan := range fans {
		users[i] = fan.User
	}
	return users
}

// Fan is a user who thumbed an item.
type Fan struct {
	User string
	Time thumb.Time
}

// Fans pages through who thumbed an item, latest first. It can be one drain behind.
func (s *Service) Fans(ctx context.Context, kind, id string, r paging.Request) (paging.Page[Fan], error) {
	if err := item.Check(kind, id); err != nil {
		return paging.Page[Fan]{}, err
	}
	thumbs.MarkIfStalled(ctx, s.store)
	page, err := s.repos.Thumbs.Fans(ctx, item.NoteOf(kind, id), r.WithDefaults())
	if err != nil {
		return paging.Page[Fan]{}, err
	}
	names, err := s.repos.Members.Names(ctx, usersOf(page.Records))
	var fans []Fan
	for _, fan := range page.Records {
		if name, known := names[fan.User]; known {
			fans = append(fans, Fan{name, fan.Time})
		}
	}
	return paging.With(page, fans), err
}

// Favourite is an item that a user has thumbed.
type Favourite struct {
	Item  string
	Time  thumb.Time
	Count int64
}

// Favourites pages through a user's thumbs of one kind, latest first.
func (s *Service) Favourites(ctx context.Context, kind, user string, r paging.Request) (paging.Page[Favourite], error) {
	if err := cmp.Or(item.CheckKind(kind), item.CheckUser(user)); err != nil {
		return paging.Page[Favourite]{}, err
	}
	r = r.WithDefaults()
	page := paging.New[thumb.Favourite](r, nil, 0)
	member, err := s.repos.Members.Find(ctx, item.Member{Kind: kind, User: user})
	if err == nil && member != thumb.Anyone {
		page, err = s.store.Favourites(ctx, member, r)
	}
	favourites := make([]Favourite, len(page.Records))
	for i, f := range page.Records {
		_, id := item.Of(f.Thumb.Note)
		favourites[i] = Favourite{id, f.Thumb.Time, f.Count}
	}
	return paging.With(page, favourites), err
}

// Ranked is an item with the number by which it ranks.
type Ranked struct {
	Item  string
	Count int64
}

// Top pages through the 1,000 items of a kind with the most active thumbs from the
// last days, or for zero days from all time. It can be one drain behind.
func (s *Service) Top(ctx context.Context, kind string, days int, r paging.Request) (paging.Page[Ranked], error) {
	err := item.CheckKind(kind)
	if days < 0 || days > thumb.MaxHotDays {
		err = fault.OutOfRange("days", 1, thumb.MaxHotDays)
	}
	if err != nil {
		return paging.Page[Ranked]{}, err
	}
	thumbs.MarkIfStalled(ctx, s.store)
	scores, err := s.repos.Rankings.TopOfKind(ctx, kind, days, topListSize)
	page := paging.Cut(r.WithDefaults(), scores)
	ranked := make([]Ranked, len(page.Records))
	for i, score := range page.Records {
		_, id := item.Of(score.Note)
		ranked[i] = Ranked{id, score.Thumbs}
	}
	return paging.With(page, ranked), err
}
