package thumbs

import (
	"context"
	"slices"

	"github.com/thumbnote/thumbnote/application/batch"
	"github.com/thumbnote/thumbnote/domain/fault"
	"github.com/thumbnote/thumbnote/domain/paging"
	"github.com/thumbnote/thumbnote/domain/thumb"
)

// DefaultHotDays is how far back the hot list looks unless asked otherwise.
const DefaultHotDays = 7

const hotListSize = 1000

// Hot pages through the public notes that were given the most active thumbs in the last days.
func (s *Service) Hot(ctx context.Context, viewer thumb.UserID, days int, r paging.Request) (paging.Page[thumb.HotCard], error) {
	if err := checkDays(days); err != nil {
		return paging.Page[thumb.HotCard]{}, err
	}
	MarkIfStalled(ctx, s.drainer)
	scores, err := s.hotLists[days].Do(ctx, ctx)
	if err != nil {
		return paging.Page[thumb.HotCard]{}, timeoutAsOutage(err)
	}
	page := paging.Cut(r.WithDefaults(), scores)
	cards, err := s.Cards(ctx, viewer, pluck(page.Records, scoredNote))
	hot, scores := make([]thumb.HotCard, len(cards)), page.Records
	for i, card := range cards {
		for scores[0].Note != card.ID { // a note that has just been hidden has no card
			scores = scores[1:]
		}
		hot[i] = thumb.HotCard{Card: card, Thumbs: scores[0].Thumbs}
	}
	return paging.With(page, hot), err
}

// Daily sums the active thumbs that some notes were given on each of the last days, today's
// last. Like who thumbed a note, that is for its author, which the caller must see to.
func (s *Service) Daily(ctx context.Context, notes []thumb.NoteID, days int) ([]thumb.DayCount, error) {
	if err := checkDays(days); err != nil {
		return nil, err
	}
	MarkIfStalled(ctx, s.drainer)
	return s.repos.Rankings.Daily(ctx, notes, days)
}

func checkDays(days int) error {
	if days < 1 || days > thumb.MaxHotDays {
		return fault.OutOfRange("days", 1, thumb.MaxHotDays)
	}
	return nil
}

// hotList makes one window's list once for all the calls that arrive together.
type hotList = batch.Batcher[context.Context, []thumb.Score]

func (s *Service) newHotList(days int) *hotList {
	return batch.New(batch.Unlimited, func(ctx context.Context, callers []context.Context, lists [][]thumb.Score) error {
		// The host may need the values of a request's context.
		deadline, _ := ctx.Deadline()
		ctx, cancel := context.WithDeadline(context.WithoutCancel(callers[0]), deadline)
		defer cancel()
		scores, err := s.publicScores(ctx, days)
		for i := range lists {
			lists[i] = scores
		}
		return err
	})
}

// publicScores takes the head of the ranking, and a longer one if too few of its notes are public.
func (s *Service) publicScores(ctx context.Context, days int) ([]thumb.Score, error) {
	for limit := 2 * hotListSize; ; limit *= 16 {
		scores, err := s.repos.Rankings.Top(ctx, days, limit)
		if err != nil {
			return nil, err
		}
		public, err := s.firstPublic(ctx, scores)
		if err != nil || len(public) == hotListSize || len(scores) < limit {
			return public, err
		}
	}
}

// firstPublic fills a hot list from scores, asking the host which notes are public.
func (s *Service) firstPublic(ctx context.Context, scores []thumb.Score) ([]thumb.Score, error) {
	public := make([]thumb.Score, 0, min(len(scores), hotListSize))
	for chunk := range slices.Chunk(scores, Chunk) {
		notes, err := s.host.Notes(ctx, thumb.Anyone, pluck(chunk, scoredNote))
		if err != nil {
			return nil, err
		}
		for i, note := range notes {
			if note != nil {
				public = append(public, chunk[i])
			}
			if len(public) == hotListSize {
				return public, nil
			}
		}
	}
	return public, nil
}

func scoredNote(s thumb.Score) thumb.NoteID { return s.Note }
