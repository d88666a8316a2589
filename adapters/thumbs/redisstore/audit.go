package redisstore

import (
	"context"
	"strconv"

	"github.com/redis/go-redis/v9"

	"github.com/thumbnote/thumbnote/application/writebehind"
	"github.com/thumbnote/thumbnote/domain/fault"
	"github.com/thumbnote/thumbnote/domain/thumb"
)

const entriesPerAudit = 500

// audit evicts idle entries, compares the rest with MySQL, and returns how many were
// wrong. Only an edit by hand makes one wrong, so the repair is simply a new epoch.
func (p *partition) audit(ctx context.Context) (wrong int, err error) {
	_, err = writebehind.InEpoch(ctx, p.drainer, func() (int, error) {
		c := p.newCall(0, 1)
		c.add(p.options.Idle.Microseconds())
		return run(ctx, p, readTimeout, rotateScript, c, (*redis.Cmd).Int)
	})
	if err != nil {
		return 0, err
	}
	seen := map[string]bool{} // a count can be in both hashes
	for _, hash := range []string{"counts:idle", "counts", "users"} {
		err := p.scan(ctx, p.prefix+hash, func(fields []string) error {
			bad, err := writebehind.InEpoch(ctx, p.drainer, func() (entries, error) { return p.verify(ctx, entriesIn(hash, fields)) })
			for _, note := range bad.notes {
				seen[string(note)] = true
			}
			wrong += len(bad.users)
			return err
		})
		if err != nil {
			return 0, err
		}
	}
	wrong += len(seen)
	if wrong == 0 {
		return 0, nil
	}
	return wrong, p.drainer.StartEpoch(ctx)
}

// scan visits the fields of a hash, some at a time.
func (p *partition) scan(ctx context.Context, hash string, visit func(fields []string) error) error {
	for cursor := uint64(0); ; {
		pairs, next, err := p.client().HScan(ctx, hash, cursor, "", entriesPerAudit).Result()
		if err != nil {
			return fault.Down("Redis", err)
		}
		fields := make([]string, len(pairs)/2)
		for i := range fields {
			fields[i] = pairs[2*i]
		}
		if err := visit(fields); err != nil || next == 0 {
			return err
		}
		cursor = next
	}
}

// entries are histories and counts in the cache.
type entries struct {
	users []thumb.UserID
	notes []thumb.NoteID
}

func entriesIn(hash string, fields []string) (e entries) {
	for _, field := range fields {
		if hash != "users" {
			e.notes = append(e.notes, thumb.NoteID(field))
		} else if user, err := strconv.ParseInt(field, 10, 64); err == nil {
			e.users = append(e.users, thumb.UserID(user))
		}
	}
	return e
}

func (e entries) empty() bool { return len(e.users)+len(e.notes) == 0 }

// verify returns the entries that are wrong. It first compares without a lock,
// where undrained changes show as differences, and then compares the suspects again
// with the checkpoint locked.
func (p *partition) verify(ctx context.Context, all entries) (wrong entries, err error) {
	suspects, err := p.compare(ctx, all, nil)
	if err != nil || suspects.empty() {
		return entries{}, err
	}
	err = p.drainer.WhileLocked(ctx, func(at writebehind.Position) error {
		wrong, err = p.compare(ctx, suspects, &at)
		return err
	})
	return wrong, err
}

// compare returns the entries that differ from MySQL, allowing for the changes past a held checkpoint.
func (p *partition) compare(ctx context.Context, e entries, held *writebehind.Position) (differ entries, err error) {
	c := p.newCall(2*len(e.users), len(e.users)+len(e.notes))
	if held != nil && held.Epoch != c.epoch {
		return differ, writebehind.ErrStale
	}
	for _, user := range e.users {
		c.keys = append(c.keys, p.historyKey(user.String()), p.indexKey(user.String()))
		c.add(user.String())
	}
	for _, note := range e.notes {
		c.add(string(note))
	}
	reply, err := run(ctx, p, readTimeout, sizesScript, c, (*redis.Cmd).Int64Slice)
	if err != nil {
		return differ, err
	}
	sizes, counts, err := p.stored(ctx, e)
	if err == nil && held != nil {
		err = p.addLog(ctx, held.Seq, reply[0], sizes, counts)
	}
	for i, user := range e.users {
		if cached := reply[1+i]; cached != notCached && cached != sizes[user] {
			differ.users = append(differ.users, user)
		}
	}
	for i, note := range e.notes {
		if cached := reply[1+len(e.users)+i]; cached != notCached && cached != counts[note] {
			differ.notes = append(differ.notes, note)
		}
	}
	return differ, err
}

func (p *partition) stored(ctx context.Context, e entries) (map[thumb.UserID]int64, map[thumb.NoteID]int64, error) {
	sizes, err := p.db.Thumbs.Sizes(ctx, e.users)
	if err != nil {
		return nil, nil, err
	}
	states, err := p.db.Thumbs.States(ctx, p.part, thumb.Anyone, e.notes)
	counts := make(map[thumb.NoteID]int64, len(states))
	for i, state := range states {
		counts[e.notes[i]] = state.Count
	}
	return sizes, counts, err
}

// addLog moves sizes and counts by the changes after one position and up to another.
func (p *partition) addLog(ctx context.Context, after, upTo int64, sizes map[thumb.UserID]int64, counts map[thumb.NoteID]int64) error {
	log, err := p.client().XRange(ctx, p.logKey(), strconv.FormatInt(after+1, 10), strconv.FormatInt(upTo, 10)).Result()
	for _, entry := range log {
		lines, _ := entry.Values["changes"].(string)
		changes, _ := writebehind.Stretch{Lines: lines}.Changes()
		for _, change := range changes {
			sizes[change.User] += change.Delta()
			counts[change.Note] += change.Delta()
		}
	}
	return fault.Down("Redis", err)
}
