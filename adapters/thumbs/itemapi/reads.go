package itemapi

import (
	"cmp"
	"time"

	"github.com/thumbnote/thumbnote/adapters/httpapi"
	"github.com/thumbnote/thumbnote/application/items"
	"github.com/thumbnote/thumbnote/domain/thumb"
)

type statusView struct {
	ItemID   string   `json:"itemId"`
	ThumbNum int64    `json:"thumbNum"`
	HasThumb bool     `json:"hasThumb"`
	Fans     []string `json:"fans"`
}

func (a api) status(r *httpapi.Request) ([]statusView, error) {
	query, queryErr := r.Query()
	fans, fansErr := query.Between("fans", 0, 0, items.MaxStatusFans)
	ids, idsErr := query.List("itemIds", items.MaxStatusItems)
	if err := cmp.Or(queryErr, fansErr, idsErr); err != nil {
		return nil, err
	}
	statuses, err := a.items.Status(r, items.StatusQuery{Kind: query.Get("kind"), Items: ids, User: query.Get("userId"), Fans: fans})
	views := make([]statusView, len(statuses))
	for i, status := range statuses {
		views[i] = statusView{status.Item, status.Count, status.On, append([]string{}, status.Fans...)}
	}
	return views, err
}

func (a api) fans(r *httpapi.Request) (httpapi.Fields, error) {
	asked, query, err := r.Page()
	if err != nil {
		return nil, err
	}
	found, err := a.items.Fans(r, query.Get("kind"), query.Get("itemId"), asked)
	return httpapi.PageOf(found, err, func(o *httpapi.Object, fan items.Fan) {
		o.Text("userId", fan.User)
		o.Time("thumbTime", fan.Time)
	})
}

func (a api) favourites(r *httpapi.Request) (httpapi.Fields, error) {
	asked, query, err := r.Page()
	if err != nil {
		return nil, err
	}
	found, err := a.items.Favourites(r, query.Get("kind"), query.Get("userId"), asked)
	return httpapi.PageOf(found, err, func(o *httpapi.Object, favourite items.Favourite) {
		o.Text("itemId", favourite.Item)
		o.Time("thumbTime", favourite.Time)
		o.Int("thumbNum", favourite.Count)
	})
}

func (a api) top(r *httpapi.Request) (httpapi.Fields, error) {
	asked, query, pageErr := r.Page()
	days, daysErr := query.Number("days", 0, thumb.MaxHotDays)
	if err := cmp.Or(pageErr, daysErr); err != nil {
		return nil, err
	}
	found, err := a.items.Top(r, query.Get("kind"), days, asked)
	return httpapi.PageOf(found, err, func(o *httpapi.Object, ranked items.Ranked) {
		o.Text("itemId", ranked.Item)
		o.Int("thumbNum", ranked.Count)
	})
}

type eventView struct {
	ID       string     `json:"id"`
	Kind     string     `json:"kind"`
	ItemID   string     `json:"itemId"`
	UserID   string     `json:"userId"`
	HasThumb bool       `json:"hasThumb"`
	Time     thumb.Time `json:"time"`
}

type eventsView struct {
	Events     []eventView `json:"events"`
	NextCursor string      `json:"nextCursor"`
}

func (a api) events(r *httpapi.Request) (eventsView, error) {
	query, queryErr := r.Query()
	seconds, waitErr := query.Between("wait", 0, 0, int(items.MaxWait.Seconds()))
	if err := cmp.Or(queryErr, waitErr); err != nil {
		return eventsView{}, err
	}
	ctx, release := r.WhileWanted()
	defer release()
	events, next, err := a.items.Events(ctx, query.Get("cursor"), time.Duration(seconds)*time.Second)
	view := eventsView{make([]eventView, len(events)), next}
	for i, e := range events {
		view.Events[i] = eventView{e.ID, e.Kind, e.Item, e.User, e.On, e.Time}
	}
	return view, err
}
