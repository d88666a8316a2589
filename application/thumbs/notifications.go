package thumbs

import (
	"context"
	"math"

	"github.com/thumbnote/thumbnote/domain/paging"
	"github.com/thumbnote/thumbnote/domain/thumb"
)

// MaxUnread is where the count of unread notifications stops.
const MaxUnread = 100

// Notifications pages through an author's notifications, one per note, latest first.
func (s *Service) Notifications(ctx context.Context, author thumb.UserID, r paging.Request) (paging.Page[thumb.Notification], error) {
	MarkIfStalled(ctx, s.drainer)
	for {
		page, err := s.repos.Notifications.List(ctx, author, r.WithDefaults())
		if err != nil || len(page.Records) == 0 {
			return page, err
		}
		notes, err := s.host.Notes(ctx, author, pluck(page.Records, func(n thumb.Notification) thumb.NoteID { return n.Note }))
		if err != nil {
			return page, err
		}
		var gone []thumb.NoteID
		var fans []*[]thumb.Fan
		for i, note := range notes {
			n := &page.Records[i]
			if note == nil {
				gone = append(gone, n.Note)
			} else {
				n.Title, fans = note.Title, append(fans, &n.Latest)
			}
		}
		if gone == nil {
			return page, s.fillNames(ctx, fans...)
		}
		// The host has not told of these deletions.
		if err := s.repos.Notifications.Dismiss(ctx, author, gone); err != nil {
			return page, err
		}
	}
}

// Unread counts an author's unread notifications, up to MaxUnread.
func (s *Service) Unread(ctx context.Context, author thumb.UserID) (int, error) {
	MarkIfStalled(ctx, s.drainer)
	return s.repos.Notifications.CountUnread(ctx, author)
}

// MarkRead marks all of an author's notifications read.
func (s *Service) MarkRead(ctx context.Context, author thumb.UserID) error {
	return s.MarkReadUpTo(ctx, author, math.MaxInt64)
}

// MarkReadUpTo leaves those unread that are dated later than a time.
func (s *Service) MarkReadUpTo(ctx context.Context, author thumb.UserID, upTo thumb.Time) error {
	return s.repos.Notifications.MarkRead(ctx, author, upTo)
}

// NoteDeleted drops the note's notification. Its thumbs stay, as placeholders.
func (s *Service) NoteDeleted(ctx context.Context, author thumb.UserID, note thumb.NoteID) error {
	return s.repos.Notifications.Dismiss(ctx, author, []thumb.NoteID{note})
}
