package gormstore

import (
	"context"
	"database/sql"
	"errors"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"github.com/thumbnote/thumbnote/adapters/platform/sqldb"
	"github.com/thumbnote/thumbnote/application/writebehind"
	"github.com/thumbnote/thumbnote/domain/thumb"
)

type checkpointRow struct {
	Parts, Part int
	Epoch       string
	Seq         int64
	PriorEpoch  string
	PriorSeq    int64
}

func (checkpointRow) TableName() string { return "thumb_checkpoints" }

func (r checkpointRow) position() writebehind.Position {
	return writebehind.Position{Epoch: r.Epoch, Seq: r.Seq}
}

// Checkpoints records how far each partition's log is drained. It implements writebehind.Checkpoints.
type Checkpoints struct {
	db         *sqldb.DB
	partitions int
	writer     writer
	counters   *Counters
	tombstones *Tombstones
	journal    *Journal
}

var forUpdate = clause.Locking{Strength: clause.LockingStrengthUpdate}

// Err is nil while the database is up.
func (c *Checkpoints) Err() error { return c.db.Err() }

// Advance locks a partition's checkpoint, and asks next what follows it. It
// commits those changes together with the checkpoint that next returns, so a
// change is applied once, whoever drains and whenever they stop.
func (c *Checkpoints) Advance(ctx context.Context, partition int, next func(writebehind.Checkpoint) (writebehind.Step, error)) (to writebehind.Checkpoint, err error) {
	err = c.db.Write(ctx, func(tx *gorm.DB) error {
		var from writebehind.Checkpoint
		err := c.row(tx, partition).Clauses(forUpdate).Select("epoch, seq, prior_epoch, prior_seq").
			Row().Scan(&from.Epoch, &from.Seq, &from.Prior.Epoch, &from.Prior.Seq)
		if errors.Is(err, sql.ErrNoRows) {
			return writebehind.ErrLayout
		}
		if err != nil {
			return err
		}
		if from.Journaling, err = c.journal.isOpen(tx, from.Epoch); err != nil {
			return err
		}
		step, err := next(from)
		to = step.To
		if err != nil || to == from {
			return err
		}
		if step.Recheck {
			if err := c.tombstones.recheck(tx, step.Changes); err != nil {
				return err
			}
		}
		if c.db.IsMySQL() && !to.Journaling && ofItems(step.Changes) { // the epoch has ended, so the log may have a gap
			if step.Changes, err = c.writer.reconcile(tx, step.Changes); err != nil {
				return err
			}
		}
		if err := c.writer.apply(tx, step.Changes); err != nil {
			return err
		}
		if err := c.journal.advance(tx, from, to); err != nil {
			return err
		}
		return tx.Exec("UPDATE thumb_checkpoints SET epoch = ?, seq = ?, prior_epoch = ?, prior_seq = ? WHERE parts = ? AND part = ?",
			to.Epoch, to.Seq, to.Prior.Epoch, to.Prior.Seq, c.partitions, partition).Error
	})
	return to, err
}

// Load reads a partition's checkpoint without locking it.
func (c *Checkpoints) Load(ctx context.Context, partition int) (at writebehind.Position, err error) {
	err = c.db.Read(ctx, func(db *gorm.DB) error {
		at, err = c.load(db, partition)
		return err
	})
	return at, err
}

// load returns the zero position for a partition that has no checkpoint yet.
func (c *Checkpoints) load(db *gorm.DB, partition int) (at writebehind.Position, err error) {
	query := db.Raw("SELECT epoch, seq FROM thumb_checkpoints WHERE parts = ? AND part = ?", c.partitions, partition)
	err = sqldb.Each(query, func(row *sql.Rows) error { return row.Scan(&at.Epoch, &at.Seq) })
	return at, err
}

// LayOut gives each partition a checkpoint and its share of the counts, if they
// have none. They take the place of another topology's, whose journal is applied. Only MySQL needs it.
func (c *Checkpoints) LayOut(ctx context.Context) error {
	return c.db.Write(ctx, func(tx *gorm.DB) error {
		existing, err := lockCheckpoints(tx)
		if err != nil || len(existing) == c.partitions && existing[0].Parts == c.partitions {
			return err
		}
		rows := make([]checkpointRow, c.partitions)
		for part := range rows {
			rows[part] = checkpointRow{Parts: c.partitions, Part: part, Epoch: writebehind.NewEpoch()}
		}
		created := tx.Clauses(clause.Insert{Modifier: "IGNORE"}).Create(rows)
		if created.Error != nil || created.RowsAffected == 0 { // another instance was first
			return created.Error
		}
		if err := c.journal.flush(tx, existing, c.writer); err != nil {
			return err
		}
		if err := tx.Where("parts <> ?", c.partitions).Delete(&checkpointRow{}).Error; err != nil {
			return err
		}
		return c.counters.notes.recountAll(tx)
	})
}

func (c *Checkpoints) partitionOf(user thumb.UserID) int {
	return writebehind.PartitionOf(user, c.partitions)
}

func (c *Checkpoints) row(db *gorm.DB, partition int) *gorm.DB {
	return db.Model(&checkpointRow{}).Where("parts = ? AND part = ?", c.partitions, partition)
}

// version is a number that changes whenever thumbs do.
func (c *Checkpoints) version(ctx context.Context) (version int64, err error) {
	err = c.db.Read(ctx, func(db *gorm.DB) error {
		return db.Raw("SELECT COALESCE(SUM(seq + prior_seq), 0) FROM thumb_checkpoints").Row().Scan(&version)
	})
	return version, err
}

// lockCheckpoints keeps every partition from draining until the transaction ends.
func lockCheckpoints(tx *gorm.DB) (rows []checkpointRow, err error) {
	err = tx.Clauses(forUpdate).Order("parts, part").Find(&rows).Error
	return rows, err
}
