package gormstore

import (
	"context"
	"slices"
	"time"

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

// lastThumb is the time of someone else's latest active thumb on a notification's note, or NULL.
// Without note_id in the order, MySQL sorts all the note's thumbs.
var lastThumb = gorm.Expr(`(SELECT thumbed_at FROM thumbs ? WHERE thumbs.note_id = thumb_notifications.note_id
	AND thumbs.user_id <> thumb_notifications.user_id ORDER BY thumbs.note_id DESC, thumbed_at DESC LIMIT 1)`, sqldb.IndexHint(byNote))

// isUnread holds only while a thumb is active that came after the notification was last read.
var isUnread = gorm.Expr("unread = 1 AND since <= ?", lastThumb)

// ofAuthors selects some authors' notifications, except those that were dismissed.
func ofAuthors(db *gorm.DB, authors ...thumb.UserID) *gorm.DB {
	return db.Model(&notificationRow{}).Where("user_id IN (?) AND updated > dismissed", sqldb.List(authors, sqldb.Int))
}

func withFans(db *gorm.DB, author thumb.UserID) *gorm.DB {
	return ofAuthors(db, author).Where("? IS NOT NULL", lastThumb)
}

// List implements thumbs.Notifications.
func (n *Notifications) List(ctx context.Context, author thumb.UserID, r paging.Request) (paging.Page[thumb.Notification], error) {
	var rows []notificationRow
	var total int64
	err := n.db.Read(ctx, func(db *gorm.DB) error {
		if err := withFans(db, author).Count(&total).Error; err != nil {
			return err
		}
		query := withFans(db, author).Select("note_id, updated, (?) AS unread", isUnread).Scopes(pageOf(r)).Order("updated DESC, note_id DESC")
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
	fans, err := n.thumbs.LatestFans(ctx, notes, thumb.FansToLookUp)
	if err != nil {
		return err
	}
	states, err := n.thumbs.States(ctx, AllParts, author, notes)
	for i, note := range notes {
		notifications[i].SetFans(author, fans[note], states[i])
	}
	return err
}

// MarkRead implements thumbs.Notifications. One that is dated later stays unread, but only for its later thumbs.
func (n *Notifications) MarkRead(ctx context.Context, author thumb.UserID, upTo thumb.Time) error {
	upTo = min(max(upTo, 0), thumb.Now()+thumb.Day) // so that it fits a DATETIME
	return n.db.Write(ctx, func(tx *gorm.DB) error {
		return tx.Exec("UPDATE thumb_notifications SET unread = (updated > ?), since = ? WHERE user_id = ? AND unread = 1 AND since <= ?",
			upTo, thumbedAt(upTo+1), author, thumbedAt(upTo)).Error
	})
}

// lateThumbs is how long after its deletion a note may still get a thumb. Another instance
// takes up to a second to hear of it, and a call admitted by then may wait until its deadline.
const lateThumbs = thumb.Time(5 * time.Second / time.Microsecond)

var dismissExisting = sqldb.ByDialect(
	gorm.Expr("ON DUPLICATE KEY UPDATE unread = 0, dismissed = GREATEST(updated, VALUES(dismissed))"),
	gorm.Expr("ON CONFLICT DO UPDATE SET unread = 0, dismissed = MAX(updated, excluded.dismissed)"),
)

// Dismiss implements thumbs.Notifications. It leaves a row that hides the alerts of thumbs given until now.
func (n *Notifications) Dismiss(ctx context.Context, author thumb.UserID, notes []thumb.NoteID) error {
	until := thumb.Now() + lateThumbs
	notes = slices.DeleteFunc(slices.Clone(notes), func(note thumb.NoteID) bool { return !note.Valid() })
	return n.db.Write(ctx, func(tx *gorm.DB) error {
		_, err := execInChunks(notes, func(notes []thumb.NoteID) *gorm.DB {
			rows := sqldb.List(notes, func(note thumb.NoteID) sqldb.Literal {
				return sqldb.Row(sqldb.Int(author), sqldb.NoteID(note), sqldb.Int(0), sqldb.Int(0), sqldb.Int(until))
			})
			return tx.Exec("INSERT INTO thumb_notifications (user_id, note_id, unread, updated, dismissed) VALUES ? ?", rows, dismissExisting)
		})
		return err
	})
}

// pruneDismissed follows a drain, after which no older thumb can bring those notifications back.
func pruneDismissed(tx *gorm.DB) error {
	return tx.Where("dismissed BETWEEN updated AND ?", thumb.Now()-thumb.Day).Delete(&notificationRow{}).Error
}
