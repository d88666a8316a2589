package pages

import (
	"math"
	"time"

	"github.com/thumbnote/thumbnote/adapters/httpapi"
	"github.com/thumbnote/thumbnote/application/notebook"
	"github.com/thumbnote/thumbnote/application/thumbs"
	"github.com/thumbnote/thumbnote/domain/thumb"
)

func (r *pageRequest) showAdmin() error {
	if !r.user.Admin {
		return r.showFailure()
	}
	status := r.job.Status(r)
	var sanctions *notebook.Sanctions
	if found, err := r.moderation.Sanctions(r); err == nil {
		sanctions = &found
	}
	return r.render(r.view().admin(status, sanctions))
}

func secondsUntil(t thumb.Time) int { return int(math.Ceil(time.Until(t.UTC()).Seconds())) }

func (r *pageRequest) testLock() error {
	seconds, err := httpapi.Query{Values: r.form}.Number("expTime", thumbs.DefaultLockTest, thumbs.MaxLockTest)
	if err != nil {
		return err
	}
	if _, err := r.job.TestLock(r, time.Duration(seconds)*time.Second); err != nil {
		return err
	}
	return r.redirect("/admin")
}

func (r *pageRequest) runJob() error {
	if _, err := r.job.Run(r); err != nil {
		return err
	}
	return r.redirect("/admin")
}
