package jsonapi

import (
	"time"

	"github.com/thumbnote/thumbnote/adapters/httpapi"
	"github.com/thumbnote/thumbnote/application/thumbs"
	"github.com/thumbnote/thumbnote/domain/thumb"
)

type adminAPI struct{ job *thumbs.Job }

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
	Way          string   `json:"way"`
	Reason       string   `json:"reason"`
	WeakSettings []string `json:"weakSettings"`
}

type storeView struct {
	Name    string `json:"name"`
	Up      bool   `json:"up"`
	Problem string `json:"problem"`
}

type statusView struct {
	Mode       string         `json:"mode"`
	Stores     []storeView    `json:"stores"`
	Durability durabilityView `json:"durability"`
	Backlog    *int64         `json:"backlog"`
	Lock       *holdingView   `json:"lock"`
	LastRun    *reportView    `json:"lastRun"`
	NextRun    thumb.Time     `json:"nextRun"`
	// Unknown names the fields above that a store which is down would have told.
	Unknown []string `json:"unknown"`
}

func (a adminAPI) lockTest(r *httpapi.Request) (holdingView, error) {
	query, err := r.Query()
	if err != nil {
		return holdingView{}, err
	}
	seconds, err := query.Number("expTime", thumbs.DefaultLockTest, thumbs.MaxLockTest)
	if err != nil {
		return holdingView{}, err
	}
	holding, err := a.job.TestLock(r, time.Duration(seconds)*time.Second)
	return holdingView(holding), err
}

func (a adminAPI) persist(r *httpapi.Request) (reportView, error) {
	report, err := a.job.Run(r)
	return reportView(report), err
}

func (a adminAPI) adminStatus(r *httpapi.Request) (statusView, error) {
	s := a.job.Status(r)
	view := statusView{
		Mode: s.Mode, Durability: durabilityView{s.Durability.Way, s.Durability.Reason.String(), append([]string{}, s.Durability.WeakSettings...)},
		Lock: (*holdingView)(s.Lock), LastRun: (*reportView)(s.LastRun), NextRun: s.NextRun, Unknown: []string{},
	}
	for _, store := range s.Stores {
		shown := storeView{Name: store.Name, Up: store.Up}
		if store.Problem != nil {
			shown.Problem = store.Problem.Error()
		}
		view.Stores = append(view.Stores, shown)
	}
	if s.Backlog != nil {
		view.Backlog = &s.Backlog.Changes
	} else {
		view.Unknown = append(view.Unknown, "backlog")
	}
	if !s.LockKnown {
		view.Unknown = append(view.Unknown, "lock")
	}
	if !s.LastRunKnown {
		view.Unknown = append(view.Unknown, "lastRun")
	}
	return view, nil
}
