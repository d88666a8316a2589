package e2e

import (
	"net/http"
	"net/url"
	"slices"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// ServiceKey is the key of every service that the tests start.
const ServiceKey = "a-key-for-tests-0123456789abcdef"

// AsService makes the site's servers run `thumbnote service`, and returns the site.
func (s *Site) AsService() *Site {
	s.serve, s.Env = []string{"service"}, append(slices.Clone(s.Env), "THUMBNOTE_SERVICE_KEY="+ServiceKey)
	return s
}

func (s *Site) IsService() bool { return s.serve != nil }

// AssertRefusedBy checks that another site on the same stores does not start, and migrates nothing.
func (s *Site) AssertRefusedBy(other *Site, why string) {
	schema := "information_schema.columns WHERE table_schema = DATABASE()"
	if s.Embedded() {
		schema = "sqlite_schema"
	}
	before := CountRows(s.T, s, schema)
	assert.Contains(s.T, other.RefusesToStart(s.T), why)
	assert.Equal(s.T, before, CountRows(s.T, s, schema))
}

// The service's JSON.
type (
	ItemThumb struct {
		Kind     string `json:"kind"`
		ItemID   string `json:"itemId"`
		UserID   string `json:"userId"`
		HasThumb bool   `json:"hasThumb"`
	}
	ItemResult struct {
		HasThumb, Changed bool
		ThumbNum          int
	}
	ItemStatus struct {
		ItemID   string
		ThumbNum int
		HasThumb bool
		Fans     []string
	}
	// ItemRecord is a fan, a favourite or an entry of a top list.
	ItemRecord struct {
		ItemID, UserID string
		ThumbNum       int
		ThumbTime      time.Time
	}
	Event struct {
		ID string
		ItemThumb
		Time time.Time
	}
	EventPage struct {
		Events     []Event
		NextCursor string
	}
)

// App calls a service with its key, as another app's back end does. It may also make the admin calls.
type App struct{ Client }

func (i *Instance) App() App { return App{Client{T: i.T, URL: i.URL, Token: ServiceKey}} }

func (a App) Set(kind, item, user string, on bool) Reply {
	return a.Call(http.MethodPut, "/v1/thumb", ItemThumb{kind, item, user, on})
}

func (a App) SetAll(thumbs ...ItemThumb) Reply {
	return a.Call(http.MethodPut, "/v1/thumbs", Object{"thumbs": thumbs})
}

func (a App) DeleteItem(kind, item string) Reply {
	return a.Post("/v1/item/delete", Object{"kind": kind, "itemId": item})
}

func (a App) DeleteUser(user string) Reply { return a.Post("/v1/user/delete", Object{"userId": user}) }

// AwaitPurges waits until the sweep has finished every deletion.
func (s *Site) AwaitPurges() {
	Eventually(s.T, func(c *assert.CollectT) { assert.Zero(c, CountRows(c, s, "thumb_purges")) })
}

// Purge makes a deletion of a few thumbs. They are gone at its reply, unless the machine
// was so slow that the call used up its second, and left them to the sweep.
func (s *Site) Purge(deletion func() Reply) {
	s.T.Helper()
	began := time.Now()
	require.True(s.T, UntilServed[bool](s.T, deletion))
	if time.Since(began) >= time.Second {
		s.AwaitPurges()
	}
}

// V1 returns the path of a read. Its parameters come as name and value.
func V1(call string, parameters ...string) string {
	query := url.Values{}
	for i := 0; i < len(parameters); i += 2 {
		query.Set(parameters[i], parameters[i+1])
	}
	return "/v1/" + call + "?" + query.Encode()
}

// Events follows the feed from a cursor to its present end, which is up to one drain behind.
func (a App) Events(t require.TestingT, cursor string) (events []Event, next string) {
	for {
		page := Data[EventPage](t, a.Get(V1("events", "cursor", cursor)))
		events, cursor = append(events, page.Events...), page.NextCursor
		if len(page.Events) == 0 {
			return events, cursor
		}
	}
}
