package pages

import (
	"context"
	"maps"
	"net/http"
	"net/url"
	"strconv"
	"time"

	"github.com/a-h/templ"

	"github.com/thumbnote/thumbnote/adapters/httpapi"
	"github.com/thumbnote/thumbnote/adapters/platform/messages"
	"github.com/thumbnote/thumbnote/application/thumbs"
	"github.com/thumbnote/thumbnote/domain/account"
	"github.com/thumbnote/thumbnote/domain/thumb"
)

const (
	// extraTimeout is how long a page waits for what it can do without.
	extraTimeout = 200 * time.Millisecond
	// partTimeout is how long it waits for a part that a reader would miss.
	partTimeout = 2 * time.Second
)

// The values are shared between replies, and never modified.
var pageHeader = http.Header{
	"Content-Type": {"text/html; charset=utf-8"},
	"Content-Security-Policy": {"default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
		"form-action 'self'; frame-ancestors 'none'; base-uri 'none'"},
	"X-Content-Type-Options": {"nosniff"},
	"Referrer-Policy":        {"same-origin"},
	"Cache-Control":          {"no-store"},
	"Vary":                   {"Accept-Language"},
}

// view is what every template knows of the request. The templates are its methods.
type view struct {
	words
	fragments fragments
	user      account.Account
	unread    string
	route     string
	here      string
	open      bool // whether anyone may register
	searching searchForm
	problem   *problem
	unknown   bool
	stale     bool
	done      outcome
	wanted    titled // the thumb that a sign-in is for
}

func (r *pageRequest) view() *view {
	return &view{
		words: words{r.catalogue, messages.LanguageOf(r.Gin.Request)}, fragments: r.fragments,
		user: r.user, unread: r.unread(), route: r.Gin.FullPath(), here: r.here(), open: r.auth.RegistrationOpen(), searching: r.searching, problem: r.problem,
		unknown: r.unknown, stale: r.Stale(), done: r.done,
	}
}

func (v *view) signedIn() bool { return v.user.ID != thumb.Anyone }

// returning links to a page that leads back to this one.
func (v *view) returning(path string) string {
	link := path + "?next=" + url.QueryEscape(v.here)
	if v.wanted.ID != "" {
		link += "&thumb=" + string(v.wanted.ID)
	}
	return link
}

// render makes a page whole before it sends any of it.
func (r *pageRequest) render(page templ.Component) error {
	buffer := templ.GetBuffer()
	defer templ.ReleaseBuffer(buffer)
	// A template stops when its context ends, but a request that timed out still needs its page.
	if err := page.Render(context.Background(), buffer); err != nil {
		return err
	}
	status := http.StatusOK
	if r.problem != nil {
		status = r.problem.Status
	}
	maps.Copy(r.Gin.Writer.Header(), pageHeader)
	r.SetStaleHeader()
	httpapi.Send(r.Gin, status, buffer.Bytes())
	return nil
}

// extra asks briefly for something of the user's that a page can do without.
func extra[T any](r *pageRequest, get func(context.Context, thumb.UserID) (T, error)) (T, error) {
	ctx, cancel := context.WithTimeout(r, extraTimeout)
	defer cancel()
	return get(ctx, r.user.ID)
}

// unread is the number on the bell: empty if it is zero, or if the store did not answer.
func (r *pageRequest) unread() string {
	if r.user.ID == thumb.Anyone {
		return ""
	}
	switch unread, _ := extra(r, r.thumbs.Unread); unread {
	case 0:
		return ""
	case thumbs.MaxUnread:
		return strconv.Itoa(unread-1) + "+"
	default:
		return strconv.Itoa(unread)
	}
}
