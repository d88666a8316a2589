package gormstore

import (
	"context"
	"database/sql"

	"gorm.io/gorm"

	"github.com/thumbnote/thumbnote/adapters/platform/sqldb"
	"github.com/thumbnote/thumbnote/application/batch"
	"github.com/thumbnote/thumbnote/application/thumbs"
	"github.com/thumbnote/thumbnote/domain/paging"
	"github.com/thumbnote/thumbnote/domain/thumb"
)

type notificationRow struct {
	UserID  thumb.UserID // the note's author
	NoteID  thumb.NoteID
	Unread  bool
	Updated thumb.Time
}

func (notificationRow) TableName() string { return "thumb_notifications" }

// undoneRow is a pair whose thumb was once taken back.
type undoneRow struct {
	UserID thumb.UserID
	NoteID thumb.NoteID
}

func (undoneRow) TableName() string { return "thumb_undone" }

// Notifications implements thumbs.Notifications. A row holds no fans and no
// count: both are read from the active thumbs, so neither can drift.
type Notifications struct {
	db     *sqldb.DB
	thumbs *Thumbs
	unread *batch.Batcher[thumb.UserID, int]
}

func newNotifications(db *sqldb.DB, thumbRows *Thumbs) *Notifications {
	n := &Notifications{db: db, thumbs: thumbRows}
	n.unread = batch.New(thumbs.Chunk, n.countUnread)
	return n
}

// withFans selects some authors' notifications of notes that have an active thumb of
// someone else. With EXISTS in place of the LIMIT, MySQL may choose to scan thumbs.
func withFans(db *gorm.DB, authors ...thumb.UserID) *gorm.DB {
	return db.Model(&notificationRow{}).Where("user_id IN (?)", sqldb.List(authors, sqldb.Int)).Where(`1 = (SELECT 1 FROM thumbs ?
		WHERE thumbs.note_id = thumb_notifications.note_id AND thumbs.user_id <> thumb_notifications.user_id LIMIT 1)`, sqldb.IndexHint(byNote))
}

// List implements thumbs.Notifications.
func (n *Notifications) List(ctx context.Context, author thumb.UserID, r paging.Request) (paging.Page[thumb.Notification], error) {
	var rows []notificationRow
	var total int64
	err := n.db.Read(ctx, func(db *gorm.DB) error {
		if err := withFans(db, author).Count(&total).Error; err != nil {
			return err
		}
		query := withFans(db, author).Scopes(pageOf(r)).Order("updated DESC, note_id DESC")
		if r.After != nil {
			query = query.Where(sqldb.KeysetOf("updated", r.After.Rank, "note_id", noteArg(thumb.NoteID(r.After.ID))).Below())
		}
		return query.Find(&rows).Error
	})
	found := make([]thumb.Notification, len(rows))
	for i, row := range rows {
		found[i] = thumb.Notification{Note: row.NoteID, Read: !row.Unread, Updated: row.Updated}
	}
	page := paging.New(r, found, int(total))
	if err != nil || len(found) == 0 {
		return page, err
	}
	return page, n.addFans(ctx, author, page.Records)
}

func (n *Notifications) addFans(ctx context.Context, author thumb.UserID, notifications []thumb.Notification) error {
	notes := make([]thumb.NoteID, len(notifications))
	for i, notification := range notifications {
		notes[i] = notification.Note
	}
	fans, err := n.thumbs.latestFans(ctx, notes, thumb.FansToLookUp)
	if err != nil {
		return err
	}
	states, err := n.thumbs.States(ctx, AllParts, author, notes)
	for i, note := range notes {
		notifications[i].SetFans(author, fans[note], states[i])
	}
	return err
}

// MarkRead implements thumbs.Notifications.
func (n *Notifications) MarkRead(ctx context.Context, author thumb.UserID) error {
	return n.db.Write(ctx, func(tx *gorm.DB) error {
		return tx.Model(&notificationRow{}).Where("user_id = ? AND unread = 1", author).Update("unread", false).Error
	})
}

// Dismiss implements thumbs.Notifications.
func (n *Notifications) Dismiss(ctx context.Context, author thumb.UserID, notes []thumb.NoteID) error {
	ids := make([]sql.NullString, len(notes))
	for i, note := range notes {
		ids[i] = noteArg(note)
	}
	return n.db.Write(ctx, func(tx *gorm.DB) error {
		return tx.Where("user_id = ? AND note_id IN ?", author, ids).Delete(&notificationRow{}).Error
	})
}
