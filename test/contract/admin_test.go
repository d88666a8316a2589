package contract

import (
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/thumbnote/thumbnote/test/e2e"
)

// This needs a server on which the job has never run.
func TestContractAdminRoutes(t *testing.T) {
	t.Parallel()
	e2e.EveryStore.Each(t, func(t *testing.T, s *e2e.Site) { newFixture(s).adminRoutes(t) })
}

func (f fixture) adminRoutes(t *testing.T) {
	f.admin.Thumb(f.admin.AddNotes(2)...)
	var status e2e.JobStatus
	e2e.Eventually(t, func(c *assert.CollectT) { // only a durable Redis can have its drain off
		status = f.admin.JobStatus(c)
		assert.Equal(c, map[string]int{"redis": 2}[status.Durability.Way], status.Backlog)
	})
	assert.Equal(t, map[bool]string{true: "embedded", false: "full"}[f.Embedded()], status.Mode)
	assert.Equal(t, f.Embedded(), status.Durability.Way == "sqlite")
	assert.NotEmpty(t, status.Durability.Reason)
	assert.Nil(t, status.Lock)
	assert.Nil(t, status.LastRun)
	assert.WithinDuration(t, time.Now().Add(24*time.Hour), status.NextRun, time.Minute)

	report := f.runJob()
	assert.Equal(t, []int{status.Backlog, 0}, []int{report.Drained, report.Repaired})
	assert.False(t, report.FinishedAt.Before(report.StartedAt))
	status = f.admin.JobStatus(t)
	assert.Zero(t, status.Backlog)
	assert.Nil(t, status.Lock)
	assert.Equal(t, &report, status.LastRun)

	for status, c := range map[int]e2e.Client{401: f.Anonymous(), 403: f.Register("Ann")} {
		c.Post("/api/admin/persist", nil).FailsWith(t, status, "")
		for _, path := range []string{"/api/admin/status", "/api/note/LockTest", "/metrics"} {
			c.Get(path).FailsWith(t, status, "")
		}
	}
	assert.Contains(t, f.admin.Get("/metrics").Body, `thumbnote_job_runs_total{result="ok"} 1`)
}

func TestContractLockTestStopsTheJobButNoThumb(t *testing.T) {
	t.Parallel()
	e2e.EveryStore.Each(t, func(t *testing.T, s *e2e.Site) {
		first := newFixture(s)
		admins := []e2e.Client{first.admin}
		if !s.Embedded() {
			admins = append(admins, first.admin.On(newFixture(s).Instance))
		}
		note := first.admin.AddNote("Tea", "")

		// A short hold can expire before a slow machine has looked, so only its end is checked.
		short := e2e.Data[e2e.LockHold](t, first.admin.Get("/api/note/LockTest?expTime=1"))
		var held e2e.LockHold
		e2e.Eventually(t, func(t *assert.CollectT) {
			held = e2e.Data[e2e.LockHold](t, admins[len(admins)-1].Get("/api/note/LockTest?expTime=300"))
		})
		assert.False(t, time.Now().Before(short.ExpiresAt))
		assert.WithinDuration(t, time.Now().Add(300*time.Second), held.ExpiresAt, time.Minute)

		for i, admin := range admins {
			admin.Get("/api/note/LockTest").FailsWith(t, http.StatusConflict, held.Holder)
			admin.Post("/api/admin/persist", nil).FailsWith(t, http.StatusConflict, held.Holder)
			lock := admin.JobStatus(t).Lock
			require.NotNil(t, lock)
			assert.Equal(t, held.Holder, lock.Holder)
			assert.WithinDuration(t, held.ExpiresAt, lock.ExpiresAt, time.Minute)
			assert.Equal(t, i == 0, e2e.Data[bool](t, admin.Toggle(note)))
		}
	})
}
