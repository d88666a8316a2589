package thumbsapi

import (
	"time"

	"github.com/thumbnote/thumbnote/adapters/httpapi"
	"github.com/thumbnote/thumbnote/domain/thumb"
)

// Bounds of a lock test, in seconds.
const (
	DefaultLockTest = 20
	MaxLockTest     = 300
)

type holdingView struct {
	Holder  string     `json:"holder"`
	Expires thumb.Time `json:"expiresAt"`
}

type reportView struct {
	Started  thumb.Time `json:"startedAt"`
	Finished thumb.Time `json:"finishedAt"`
	Drained  int        `json:"drained"`
	Repaired int        `json:"repaired"`
}

type durabilityView struct {
	Way    string `json:"way"`
	Reason string `json:"reason"`
}

type statusView struct {
	Mode       string         `json:"mode"`
	Durability durabilityView `json:"durability"`
	Backlog    int64          `json:"backlog"`
	Lock       *holdingView   `json:"lock"`
	LastRun    *reportView    `json:"lastRun"`
	NextRun    thumb.Time     `json:"nextRun"`
}

func (a api) lockTest(r *httpapi.Request) (holdingView, error) {
	query, err := r.Query()
	if err != nil {
		return holdingView{}, err
	}
	seconds, err := query.Number("expTime", DefaultLockTest, MaxLockTest)
	if err != nil {
		return holdingView{}, err
	}
	holding, err := a.job.TestLock(r, time.Duration(seconds)*time.Second)
	return holdingView(holding), err
}

func (a api) persist(r *httpapi.Request) (reportView, error) {
	report, err := a.job.Run(r)
	return reportView(report), err
}

func (a api) adminStatus(r *httpapi.Request) (statusView, error) {
	s, err := a.job.Status(r)
	return statusView{s.Mode, durabilityView(s.Durability), s.Backlog, (*holdingView)(s.Lock), (*reportView)(s.LastRun), s.NextRun}, err
}
