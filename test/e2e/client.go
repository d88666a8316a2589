package e2e

import (
	"encoding/json"
	"io"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// HTTPClient follows no redirect, so that tests can check them.
var HTTPClient = &http.Client{
	Timeout:       2 * time.Minute,
	Transport:     &http.Transport{MaxIdleConnsPerHost: 64, IdleConnTimeout: 10 * time.Second},
	CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
}

// Client calls one instance as one user. Its calls may be made from any goroutine.
type Client struct {
	T             *testing.T
	URL           string
	ID            int64
	Account, Name string
	Token         string
}

// Anonymous returns a client that is not signed in.
func (i *Instance) Anonymous() Client { return Client{T: i.T, URL: i.URL} }

// On returns a client for the same user at another instance.
func (c Client) On(i *Instance) Client {
	c.URL = i.URL
	return c
}

// WithT returns a client for the same user that reports failures to a subtest.
func (c Client) WithT(t *testing.T) Client {
	c.T = t
	return c
}

// EncodeBody leaves a string as it is, makes a form of an Upload, and JSON of any other body.
func EncodeBody(body any) (encoded, contentType string) {
	switch body := body.(type) {
	case nil:
		return "", ""
	case Upload:
		return body.Encode()
	case string:
		return body, "application/json"
	}
	data, _ := json.Marshal(body)
	return string(data), "application/json"
}

// Call sends a body as EncodeBody does. Headers come as name and value. Of a stream it reads the first events.
func (c Client) Call(method, path string, body any, headers ...string) (r Reply) {
	sent, contentType := EncodeBody(body)
	request, err := http.NewRequest(method, c.URL+path, strings.NewReader(sent))
	if err != nil {
		return Reply{Err: err}
	}
	if body != nil {
		request.Header.Set("Content-Type", contentType)
	}
	if c.Token != "" {
		request.Header.Set("Authorization", "Bearer "+c.Token)
	}
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	response, err := HTTPClient.Do(request)
	if err != nil {
		return Reply{Err: err}
	}
	defer func() { _ = response.Body.Close() }()
	read := io.ReadAll
	if response.Header.Get("Content-Type") == EventStream {
		read = firstEvents
	}
	received, err := read(response.Body)
	if err != nil {
		return Reply{Err: err}
	}
	_ = json.Unmarshal(received, &r) // pages and files have no envelope
	r.Status, r.Header, r.Body = response.StatusCode, response.Header, string(received)
	return r
}

func (c Client) Get(path string, headers ...string) Reply {
	return c.Call(http.MethodGet, path, nil, headers...)
}

func (c Client) Post(path string, body any, headers ...string) Reply {
	return c.Call(http.MethodPost, path, body, headers...)
}

// Walk follows a list's cursors to its end. The path must have a query string.
func Walk[T any](t require.TestingT, c Client, path string) (records []T) {
	for cursor := ""; ; {
		page := Data[Page[T]](t, c.Get(path+cursor))
		records = append(records, page.Records...)
		if page.NextCursor == nil {
			return records
		}
		cursor = "&cursor=" + url.QueryEscape(*page.NextCursor)
	}
}
