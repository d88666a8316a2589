package pages

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"net/http"
	"net/url"
	"regexp"
	"strings"

	"github.com/gin-gonic/gin"

	"github.com/thumbnote/thumbnote/adapters/httpapi"
	"github.com/thumbnote/thumbnote/domain/account"
	"github.com/thumbnote/thumbnote/domain/fault"
)

var errBadForm = fault.Newf(fault.Invalid, "form.malformed", "the form is malformed")

// pageRequest is one request for a page.
type pageRequest struct {
	*site
	*httpapi.Request
	user      account.Account
	form      url.Values
	searching searchForm
	problem   *problem // why the request failed, once it has
	// unknown says that a store failed before it told who is calling.
	unknown bool
	// origin is the page to come back to, if that has another address than the request.
	origin string
	// done is what a form has just done, for the page that follows it.
	done outcome
}

// step writes the reply to a request, or returns why it cannot.
type step func(*pageRequest) error

// handle admits a request to serve, and leaves it to failed to explain a failure.
func (s *site) handle(rule httpapi.Rule, serve, failed step) gin.HandlerFunc {
	return func(c *gin.Context) {
		r := &pageRequest{site: s}
		err := s.gate.Serve(c, rule, func(admitted *httpapi.Request) (err error) {
			r.Request = admitted
			if r.user, err = s.auth.Account(admitted); err != nil {
				return err
			}
			if err = r.readForm(); err != nil {
				return err
			}
			r.done = r.readOutcome()
			return serve(r)
		})
		if err == nil {
			return
		}
		admitted := r.Request != nil
		r.Request, r.problem = &httpapi.Request{Gin: c}, explain(c, err)
		// The gate has not read the form of a caller whom it could not identify, and a long note may be in it.
		unidentified := !admitted && (r.problem.SignedOut || r.problem.Status >= http.StatusInternalServerError)
		r.unknown = unidentified && !r.problem.SignedOut
		if unidentified && r.ReadBody(rule) == nil {
			_ = r.readForm()
		}
		timeout := partTimeout // a refused form is shown again, and may need the stores for that
		if r.problem.Status >= http.StatusInternalServerError {
			timeout = extraTimeout
		}
		ctx, cancel := context.WithTimeout(context.Background(), timeout)
		defer cancel()
		r.Context = ctx
		if !admitted && !unidentified {
			r.user, _ = s.auth.Account(r.Request)
		}
		if failed(r) != nil {
			_ = r.showFailure()
		}
	}
}

func (r *pageRequest) readForm() error {
	request := r.Gin.Request
	if r.Body == nil { // there is none, or the route streams it
		return nil
	}
	request.Body = io.NopCloser(bytes.NewReader(r.Body))
	err := request.ParseForm()
	if err == nil {
		err = request.ParseMultipartForm(int64(len(r.Body)))
	}
	r.form = request.PostForm
	if err != nil && !errors.Is(err, http.ErrNotMultipart) {
		return errBadForm
	}
	return nil
}

func (r *pageRequest) redirect(path string) error {
	r.Gin.Header("Cache-Control", "no-store")
	r.Gin.Header("Location", path)
	r.Gin.AbortWithStatus(http.StatusSeeOther)
	return nil
}

// pageAddress leaves no room for a host, a backslash or a dot segment.
var pageAddress = regexp.MustCompile(`^(/|(/[\w-]+)+)(\?.*)?$`)

// next is the page that a form or a link asks to go on to, if it is one of this site's.
func (r *pageRequest) next() *url.URL {
	asked := cmp.Or(r.form.Get("next"), r.Gin.Query("next"))
	to, err := url.Parse(asked)
	if err != nil || !pageAddress.MatchString(asked) || strings.HasPrefix(asked, "/api/") {
		return &url.URL{Path: "/"}
	}
	return to
}

// here is the page to come back to: this one, or the one that a form was sent from.
func (r *pageRequest) here() string {
	switch path := r.Gin.FullPath(); {
	case r.origin != "":
		return r.origin
	case r.Gin.Request.Method == http.MethodPost || path == "/login" || path == "/register":
		return r.next().String()
	}
	return withoutOutcome(r.Gin.Request.URL).RequestURI()
}
