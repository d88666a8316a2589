package e2e

import (
	"bufio"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

const (
	// EventStream is the content type of server-sent events.
	EventStream = "text/event-stream"
	// StreamPath follows notes. Append their ids.
	StreamPath = "/api/note/thumb/stream?noteIds="
	// StaleHeader marks a read that may lack acknowledged changes.
	StaleHeader = "Thumbnote-Stale"
	// StreamEnd is the last event of a stream that the server has ended cleanly.
	StreamEnd = "end"
)

// Stream is an open stream. Its events are written as "name data".
type Stream struct {
	t      *testing.T
	body   io.ReadCloser
	events chan string
}

// Stream follows some notes until the test ends.
func (c Client) Stream(notes ...string) *Stream {
	c.T.Helper()
	request, err := http.NewRequestWithContext(c.T.Context(), http.MethodGet, c.URL+StreamPath+strings.Join(notes, ","), nil)
	require.NoError(c.T, err)
	if c.Token != "" {
		request.Header.Set("Authorization", "Bearer "+c.Token)
	}
	response, err := HTTPClient.Do(request) //nolint:bodyclose // the test's end closes it
	require.NoError(c.T, err)
	require.Equal(c.T, EventStream, response.Header.Get("Content-Type"), response.Status)
	s := &Stream{c.T, response.Body, make(chan string, 1000)}
	go s.read()
	return s
}

func (s *Stream) read() {
	var name string
	lines := bufio.NewScanner(s.body)
	for lines.Scan() {
		switch field, value, _ := strings.Cut(lines.Text(), ": "); field {
		case "event":
			name = value
		case "data":
			s.events <- name + " " + value
		}
	}
	if err := lines.Err(); err != nil {
		s.events <- err.Error()
	} else {
		s.events <- StreamEnd
	}
}

// Expect requires that these events come next, in any order.
func (s *Stream) Expect(want ...string) {
	s.t.Helper()
	var got []string
	for range want {
		select {
		case event := <-s.events:
			got = append(got, event)
		case <-time.After(Timeout):
			require.FailNow(s.t, "an event is missing", "want %q, got %q", want, got)
		}
	}
	require.ElementsMatch(s.t, want, got)
}

// Close leaves, as a browser's tab does.
func (s *Stream) Close() { _ = s.body.Close() }

// StateEvent is the event that tells a note's state.
func StateEvent(note string, on bool, count int) string {
	return fmt.Sprintf(`state {"noteId":%q,"hasThumb":%t,"thumbNum":%d}`, note, on, count)
}

// firstEvents reads what a stream sends at once.
func firstEvents(body io.Reader) ([]byte, error) {
	events := make([]byte, 1<<16)
	n, err := io.ReadAtLeast(body, events, 1)
	return events[:n], err
}
