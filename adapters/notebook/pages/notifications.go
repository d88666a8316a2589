package pages

import (
	"cmp"
	"html"
	"strings"

	"github.com/thumbnote/thumbnote/adapters/httpapi"
	"github.com/thumbnote/thumbnote/domain/paging"
	"github.com/thumbnote/thumbnote/domain/thumb"
)

// whoThumbed reads "Ann, Bo and Cy thumbed your note", or "Ann, Bo and 5 others…".
func (w words) whoThumbed(n thumb.Notification) markup {
	names := make([]string, len(n.Latest))
	for i, fan := range n.Latest {
		names[i] = "<bdi>" + html.EscapeString(fan.Name) + "</bdi>"
	}
	join := func(names []string) markup { return markup(strings.Join(names, w.text("list.separator"))) }
	switch named := len(names); {
	case named == 0:
		return w.markup("notifications.someone")
	case n.Count > int64(named):
		named = min(named, thumb.NamedFans-1)
		return w.markup("notifications.thumbed.others", n.Count-int64(named), join(names[:named]))
	case named > 1:
		return w.markup("notifications.thumbed.several", join(names[:named-1]), join(names[named-1:]))
	}
	return w.markup("notifications.thumbed", join(names))
}

func (r *pageRequest) showNotifications() error {
	asked, query, err := r.Page()
	if err != nil {
		return err
	}
	page, err := r.thumbs.Notifications(r, r.user.ID, asked)
	if err != nil {
		return err
	}
	newest := page
	if page.Current > 1 {
		if newest, err = r.thumbs.Notifications(r, r.user.ID, paging.Request{Size: 1}); err != nil {
			return err
		}
	}
	var upTo thumb.Time
	if len(newest.Records) > 0 {
		upTo = newest.Records[0].Updated
	}
	return r.render(r.view().notifications(listOf(r, page, query), upTo))
}

// markRead leaves those unread that have arrived since the form's page was made.
func (r *pageRequest) markRead() error {
	upTo, err := httpapi.Time("upTo", cmp.Or(r.form.Get("upTo"), thumb.Now().String()))
	if err == nil {
		err = r.thumbs.MarkReadUpTo(r, r.user.ID, upTo)
	}
	if err != nil {
		return err
	}
	return r.redirect("/notifications")
}
