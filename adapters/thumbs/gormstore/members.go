package gormstore

import (
	"context"
	"database/sql"
	"slices"
	"strings"

	"github.com/maypok86/otter/v2"
	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"github.com/thumbnote/thumbnote/adapters/platform/sqldb"
	"github.com/thumbnote/thumbnote/application/batch"
	"github.com/thumbnote/thumbnote/domain/fault"
	"github.com/thumbnote/thumbnote/domain/item"
	"github.com/thumbnote/thumbnote/domain/thumb"
)

const (
	cachedMemberBytes = 48 << 20
	memberOverhead    = 160 // bytes that an entry takes besides its text
	// callsPerBatch keeps a batch short, even if each call brings a thousand members.
	callsPerBatch = 64
)

type memberRow struct {
	UserID       thumb.UserID `gorm:"primaryKey;autoIncrement:false"`
	Kind         string
	Digest, Name []byte
}

func (memberRow) TableName() string { return "thumb_members" }

func rowOf(id thumb.UserID, m item.Member) memberRow {
	return memberRow{id, m.Kind, item.Digest(m.User), []byte(m.User)}
}

// Members implements items.Members. An id never changes, so its cache needs no invalidation.
type Members struct {
	db          *sqldb.DB
	cache       *otter.Cache[item.Member, thumb.UserID]
	finds, adds *batch.Batcher[[]item.Member, memberIDs]
}

type memberIDs map[item.Member]thumb.UserID

func newMembers(db *sqldb.DB) *Members {
	m := &Members{db: db, cache: otter.Must(&otter.Options[item.Member, thumb.UserID]{
		MaximumWeight: cachedMemberBytes,
		Weigher:       func(member item.Member, _ thumb.UserID) uint32 { return uint32(memberOverhead + len(member.User)) },
	})}
	m.finds, m.adds = m.batcher(m.find), m.batcher(m.add)
	return m
}

// batcher has the calls that arrive together share one load, and caches its answer.
func (m *Members) batcher(load func(context.Context, []item.Member) (memberIDs, error)) *batch.Batcher[[]item.Member, memberIDs] {
	return batch.New(callsPerBatch, func(ctx context.Context, calls [][]item.Member, answers []memberIDs) error {
		ids, err := load(ctx, distinct(slices.Concat(calls...), func(member item.Member) item.Member { return member }))
		if err != nil {
			return err
		}
		for member, id := range ids {
			m.cache.Set(item.Member{Kind: strings.Clone(member.Kind), User: strings.Clone(member.User)}, id)
		}
		for i := range answers {
			answers[i] = ids
		}
		return nil
	})
}

// Add implements items.Members.
func (m *Members) Add(ctx context.Context, members []item.Member) ([]thumb.UserID, error) {
	return m.resolve(ctx, m.adds, members)
}

// Find implements items.Members.
func (m *Members) Find(ctx context.Context, member item.Member) (thumb.UserID, error) {
	ids, err := m.resolve(ctx, m.finds, []item.Member{member})
	return ids[0], err
}

// FindAll implements items.Members.
func (m *Members) FindAll(ctx context.Context, members []item.Member) ([]thumb.UserID, error) {
	return m.resolve(ctx, m.finds, members)
}

func (m *Members) resolve(ctx context.Context, loads *batch.Batcher[[]item.Member, memberIDs], members []item.Member) ([]thumb.UserID, error) {
	ids := make([]thumb.UserID, len(members))
	var missing []item.Member
	for i, member := range members {
		ids[i], _ = m.cache.GetIfPresent(member)
		if ids[i] == thumb.Anyone {
			missing = append(missing, member)
		}
	}
	if missing == nil {
		return ids, nil
	}
	loaded, err := loads.Do(ctx, missing)
	for i, member := range members {
		ids[i] = max(ids[i], loaded[member])
	}
	return ids, fault.Down(fault.Database, err)
}

func (m *Members) find(ctx context.Context, members []item.Member) (ids memberIDs, err error) {
	err = m.db.Read(ctx, func(db *gorm.DB) error {
		ids, err = findMembers(db, members)
		return err
	})
	return ids, err
}

func findMembers(db *gorm.DB, members []item.Member) (memberIDs, error) {
	users, digests := map[string]string{}, make([]any, len(members)) // GORM would spread a list of byte slices
	for i, member := range members {
		digest := item.Digest(member.User)
		users[string(digest)], digests[i] = member.User, digest
	}
	ids := memberIDs{}
	var id int64
	var kind, digest string
	return ids, queryInChunks(digests, func(digests []any) *gorm.DB {
		return db.Table("thumb_members").Select("user_id, kind, digest").Where(clause.IN{Column: clause.Column{Name: "digest"}, Values: digests})
	}, func(rows *sql.Rows) error {
		err := rows.Scan(&id, &kind, &digest)
		ids[item.Member{Kind: kind, User: users[digest]}] = thumb.UserID(id)
		return err
	})
}

// add inserts the members that are new. One whose candidate is another's id tries the next.
func (m *Members) add(ctx context.Context, members []item.Member) (memberIDs, error) {
	for attempt := 0; ; attempt++ {
		ids, err := m.find(ctx, members)
		var rows []memberRow
		for _, member := range members {
			if ids[member] == thumb.Anyone {
				rows = append(rows, rowOf(member.Candidate(attempt), member))
			}
		}
		if err != nil || rows == nil {
			return ids, err
		}
		if err := m.db.Write(ctx, func(tx *gorm.DB) error { return insertMembers(tx, rows, clause.OnConflict{DoNothing: true}) }); err != nil {
			return nil, err
		}
	}
}

func insertMembers(tx *gorm.DB, rows []memberRow, onConflict clause.OnConflict) error {
	_, err := execInChunks(rows, func(rows []memberRow) *gorm.DB { return tx.Clauses(onConflict).Create(rows) })
	return err
}

// OfUser implements items.Members.
func (m *Members) OfUser(ctx context.Context, user string) (members []thumb.UserID, err error) {
	ids, err := m.find(ctx, []item.Member{{User: user}})
	for _, id := range ids {
		members = append(members, id)
	}
	return members, err
}

// Names implements items.Members.
func (m *Members) Names(ctx context.Context, ids []thumb.UserID) (names map[thumb.UserID]string, err error) {
	err = m.db.Read(ctx, func(db *gorm.DB) error {
		names, err = namesOf(db, distinct(ids, func(id thumb.UserID) thumb.UserID { return id }))
		return err
	})
	return names, err
}

func namesOf(db *gorm.DB, ids []thumb.UserID) (map[thumb.UserID]string, error) {
	names := make(map[thumb.UserID]string, len(ids))
	var id int64
	var name string
	return names, queryInChunks(ids, func(ids []thumb.UserID) *gorm.DB {
		return db.Raw("SELECT user_id, name FROM thumb_members WHERE user_id IN (?) AND LENGTH(name) > 0", sqldb.List(ids, sqldb.Int))
	}, func(rows *sql.Rows) error {
		err := rows.Scan(&id, &name)
		names[thumb.UserID(id)] = name
		return err
	})
}

// restoreMembers is the drain's part. It brings back the givers of thumbs whose names were
// erased by a deletion, or whom the database has forgotten, while an instance had their ids cached.
func restoreMembers(tx *gorm.DB, changes []thumb.Change) error {
	given := map[thumb.UserID]*thumb.Change{}
	var ids []thumb.UserID
	for i, change := range changes {
		if change.On && given[change.User] == nil {
			given[change.User], ids = &changes[i], append(ids, change.User)
		}
	}
	names, err := namesOf(tx, ids)
	if err != nil {
		return err
	}
	var rows []memberRow
	for _, id := range ids {
		if _, known := names[id]; known {
			continue
		}
		var member item.Member
		member.Kind, _ = item.Of(given[id].Note)
		member.User, _ = item.ReadOrigin(given[id].Origin)
		if item.CheckKind(member.Kind) == nil && item.CheckUser(member.User) == nil { // nothing may block the drain
			rows = append(rows, rowOf(id, member))
		}
	}
	return insertMembers(tx, rows, clause.OnConflict{DoUpdates: clause.AssignmentColumns([]string{"name"})})
}
