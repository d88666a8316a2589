package contract

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/thumbnote/thumbnote/test/e2e"
	"github.com/thumbnote/thumbnote/test/stack"
)

// TestStreams makes changes on one instance, and listens on the other. To show that
// an event is not sent, a subtest makes another change and requires that it comes next.
func TestStreams(t *testing.T) {
	t.Parallel()
	stack.SkipIfShort(t, "slow")
	e2e.EveryStore.Each(t, func(t *testing.T, s *e2e.Site) {
		pair := launchPair(s)
		fixture{Instance: pair[0]}.run(t, []subtest{
			{"states", func(f fixture, _ *testing.T) { f.streamedStates(pair[1]) }},
			{"unread", func(f fixture, t *testing.T) { f.streamedUnread(t, pair[1]) }},
			{"a note that turns private", func(f fixture, t *testing.T) { f.streamedPrivacy(t, pair[1]) }},
			{"the end of a sign-in", func(f fixture, t *testing.T) { f.streamedSignOut(t, pair[1]) }},
		})
	})
}

func (f fixture) streamedStates(other *e2e.Instance) {
	ann, bo := f.Register("Ann"), f.Register("Bo")
	tea, jam := ann.AddNote("Tea", ""), ann.AddNote("Jam", "")
	ann.Thumb(jam)
	stream := bo.On(other).Stream(tea, jam, "missing", tea)
	stream.Expect(e2e.StateEvent(tea, false, 0), e2e.StateEvent(jam, false, 1), "unread 0")
	bo.Thumb(tea)
	stream.Expect(e2e.StateEvent(tea, true, 1))
	ann.Thumb(tea)
	ann.Unthumb(jam)
	stream.Expect(e2e.StateEvent(tea, true, 2), e2e.StateEvent(jam, false, 0))
	bo.Unthumb(tea)
	stream.Expect(e2e.StateEvent(tea, false, 1))
}

func (f fixture) streamedUnread(t *testing.T, other *e2e.Instance) {
	ann, bo := f.Register("Ann"), f.Register("Bo")
	stream := ann.On(other).Stream()
	stream.Expect("unread 0")
	bo.Thumb(ann.AddNote("Tea", ""))
	stream.Expect("unread 1")
	e2e.Data[bool](t, ann.Post("/api/notification/read", nil))
	stream.Expect("unread 0")
}

func (f fixture) streamedPrivacy(t *testing.T, other *e2e.Instance) {
	ann, stranger := f.Register("Ann"), f.Anonymous().On(other)
	diary, tea := ann.AddNote("Diary", ""), ann.AddNote("Tea", "")
	own, theirs := ann.On(other).Stream(diary), stranger.Stream(diary, tea)
	own.Expect(e2e.StateEvent(diary, false, 0), "unread 0")
	theirs.Expect(e2e.StateEvent(diary, false, 0), e2e.StateEvent(tea, false, 0))

	ann.SetPublic(diary, 0)
	e2e.Eventually(t, func(t *assert.CollectT) { assert.Empty(t, stranger.States(t, diary)) })
	ann.Thumb(diary, tea)
	own.Expect(e2e.StateEvent(diary, true, 1))
	theirs.Expect(e2e.StateEvent(tea, false, 1))
	ann.Unthumb(tea)
	theirs.Expect(e2e.StateEvent(tea, false, 0))
	assert.NotContains(t, stranger.Get(e2e.StreamPath+diary+","+tea).Body, diary)

	ann.SetPublic(diary, 1)
	theirs.Expect(e2e.StateEvent(diary, false, 1))
}

func (f fixture) streamedSignOut(t *testing.T, other *e2e.Instance) {
	ann, bo := f.Register("Ann"), f.Register("Bo")
	ending := []*e2e.Stream{ann.On(other).Stream(), bo.On(other).Stream()}
	again := ann.NewSession(e2e.Password)
	staying := again.On(other).Stream()
	e2e.Data[bool](t, ann.Post("/api/user/logout", nil))
	e2e.Data[bool](t, bo.Post("/api/user/delete", e2e.Object{"userPassword": e2e.Password}))
	for _, stream := range ending {
		stream.Expect("unread 0", "signedOut true", e2e.StreamEnd)
	}
	f.Register("Cy").Thumb(again.AddNote("Tea", ""))
	staying.Expect("unread 0", "unread 1")

	const onlySignedOut = "retry: 1000\n\nevent: signedOut\ndata: true\n\n"
	assert.Equal(t, onlySignedOut, ann.Get(fmt.Sprint(e2e.StreamPath, "&userId=", ann.ID)).Body)
	assert.Equal(t, onlySignedOut, again.Get(fmt.Sprint(e2e.StreamPath, "&userId=", bo.ID)).Body)
}

func TestStreamsAreLimitedAndEndAtAStop(t *testing.T) {
	t.Parallel()
	const perUser = 100
	server := e2e.EmbeddedSite(t).LaunchMonitored("THUMBNOTE_RATE_LIMITS=true")
	server.Await("/readyz")
	ann, bo := server.Register("Ann"), server.Register("Bo")
	for query, field := range map[string]string{"": "noteIds", "a,,b": "noteIds", strings.Repeat("a,", 100) + "a": "at most 100", "a&userId=ann": "userId"} {
		server.Anonymous().Get(e2e.StreamPath+query).FailsWith(t, http.StatusBadRequest, field)
	}

	streams := []*e2e.Stream{bo.Stream()}
	for range perUser - 1 {
		streams = append(streams, ann.Stream())
	}
	last := ann.Stream()
	ann.Get(e2e.StreamPath).FailsWith(t, http.StatusTooManyRequests, "too many streams")
	last.Close()
	e2e.Eventually(t, func(t *assert.CollectT) { assert.EqualValues(t, perUser, server.Metric(t, "thumbnote_open_streams")) })
	streams = append(streams, ann.Stream())

	// A stream that held up the stop would be cut off, which its client would see as an error.
	require.NoError(t, server.Stop())
	for _, stream := range streams {
		stream.Expect("unread 0", e2e.StreamEnd)
	}
}
