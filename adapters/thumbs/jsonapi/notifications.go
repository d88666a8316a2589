package jsonapi

import (
	"bytes"

	"github.com/thumbnote/thumbnote/adapters/httpapi"
	"github.com/thumbnote/thumbnote/domain/thumb"
)

func (a api) notifications(r *httpapi.Request) (httpapi.Fields, error) {
	asked, _, err := r.Page()
	if err != nil {
		return nil, err
	}
	found, err := a.thumbs.Notifications(r, r.Caller.ID, asked)
	return httpapi.PageOf(found, err, func(o *httpapi.Object, n thumb.Notification) {
		names := make([]string, len(n.Latest))
		for i, fan := range n.Latest {
			names[i] = fan.Name
		}
		o.Text("noteId", string(n.Note))
		o.Text("noteTitle", n.Title)
		o.Texts("userNames", names)
		o.Int("userCount", n.Count)
		o.Bool("read", n.Read)
		o.Time("updateTime", n.Updated)
	})
}

func (a api) unread(r *httpapi.Request) (int, error) { return a.thumbs.Unread(r, r.Caller.ID) }

func (a api) markRead(r *httpapi.Request) (bool, error) {
	var upTo *string
	if len(bytes.TrimSpace(r.Body)) > 0 {
		body, err := httpapi.Bind[struct {
			UpTo *string `json:"upTo"`
		}](r)
		if err != nil {
			return false, err
		}
		upTo = body.UpTo
	}
	if upTo == nil {
		return true, a.thumbs.MarkRead(r, r.Caller.ID)
	}
	last, err := httpapi.Time("upTo", *upTo)
	if err != nil {
		return false, err
	}
	return true, a.thumbs.MarkReadUpTo(r, r.Caller.ID, last)
}
