package pages

import (
	"errors"
	"net/http"
	"net/url"

	"github.com/gin-gonic/gin"

	"github.com/thumbnote/thumbnote/adapters/httpapi"
	"github.com/thumbnote/thumbnote/domain/fault"
	"github.com/thumbnote/thumbnote/domain/thumb"
)

// problem is why a request failed.
type problem struct {
	Status    int
	Message   fault.Message
	Field     fault.Field // forms name their fields as the API does
	SignedOut bool
	err       error
}

func explain(c *gin.Context, err error) *problem {
	shown, status := httpapi.Explain(c, err)
	return &problem{status, shown.Message, shown.Field, errors.Is(err, httpapi.ErrSignedOut), err}
}

// retryable reports whether the same request may succeed later.
func (p *problem) retryable() bool {
	return p.Status >= http.StatusInternalServerError || p.Status == http.StatusTooManyRequests || p.Status == http.StatusConflict
}

func (p *problem) aboutFolders() bool {
	return errors.Is(p.err, thumb.ErrNoFolder) || errors.Is(p.err, thumb.ErrNotFavourite)
}

func (r *pageRequest) showFailure() error {
	v := r.view()
	if r.problem.SignedOut {
		return r.redirect(v.returning("/login"))
	}
	return r.render(v.failure(r.retry()))
}

// retry is how a request is made again: by a link, or if it has fields, by a form.
type retry struct {
	Address string
	Fields  url.Values
}

// retry sends a form again as it was. One with a password or a file is filled in anew.
func (r *pageRequest) retry() retry {
	request := r.Gin.Request
	switch {
	case request.Method != http.MethodPost:
		return retry{Address: request.URL.RequestURI()}
	case r.form == nil || r.form.Has("userPassword"):
		return retry{Address: r.here()}
	}
	return retry{request.URL.RequestURI(), r.form}
}

func (v *view) failureTitle() string {
	switch status := v.problem.Status; {
	case v.route == "/logout":
		return v.text("logout.failed")
	case status == http.StatusNotFound:
		return v.text("failure.missing")
	case status == http.StatusForbidden:
		return v.text("failure.forbidden")
	case status >= http.StatusInternalServerError:
		return v.text("failure.down")
	}
	return v.text("failure")
}
