package contract

import (
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/thumbnote/thumbnote/test/e2e"
)

// TestContract checks that every store gives the same answers. The subtests share a server to save
// time, but each makes its own users and notes, so they can run alone or in any order.
func TestContract(t *testing.T) {
	t.Parallel()
	e2e.EveryStore.Each(t, func(t *testing.T, s *e2e.Site) {
		newFixture(s).run(t, []subtest{
			{"toggle and set", fixture.toggleAndSet},
			{"identical sets at once", fixture.identicalSets},
			{"status", fixture.thumbStatus},
			{"ids keep their case", fixture.caseSensitiveIDs},
			{"messages", fixture.messages},
			{"favourites", fixture.favouritePages},
			{"search", fixture.search},
			{"placeholders", fixture.placeholders},
			{"hot list", fixture.hotList},
			{"who thumbed", fixture.whoThumbed},
			{"notifications", fixture.notifications},
			{"no badge with nothing new", fixture.noBadgeWithNothingNew},
			{"mark read up to a time", fixture.markReadUpTo},
			{"privacy", fixture.privacy},
			{"notes", fixture.notes},
			{"note lists", fixture.noteLists},
			{"accounts", fixture.accounts},
			{"password change", fixture.passwordChange},
			{"account deletion", fixture.accountDeletion},
			{"admin commands", fixture.adminCommands},
			{"random calls", fixture.randomCalls},
		})
	})
}

// fixture is a server from ServeWithoutDrain, with its admin.
type fixture struct {
	*e2e.Instance
	admin e2e.Client
}

type subtest struct {
	name string
	test func(fixture, *testing.T)
}

func newFixture(s *e2e.Site, env ...string) fixture {
	server := s.ServeWithoutDrain(env...)
	return fixture{server, server.RegisterAdmin()}
}

// run runs the subtests in turn, each on a copy of the fixture that reports failures to it.
func (f fixture) run(t *testing.T, subtests []subtest) {
	for _, sub := range subtests {
		t.Run(sub.name, func(t *testing.T) {
			server, site := *f.Instance, *f.Site
			server.Site, site.T = &site, t
			sub.test(fixture{&server, f.admin.WithT(t)}, t)
		})
	}
}

func (f fixture) runJob() e2e.JobReport {
	f.T.Helper()
	return e2e.Data[e2e.JobReport](f.T, f.admin.RunJob())
}

// drain brings SQL up to date, and requires that no count has drifted.
func (f fixture) drain() {
	f.T.Helper()
	require.Zero(f.T, f.runJob().Repaired)
}

// onEveryInstance returns the user at each instance of a site: in full mode it starts a second.
func onEveryInstance(c e2e.Client, s *e2e.Site, env ...string) []e2e.Client {
	if s.Embedded() {
		return []e2e.Client{c}
	}
	return []e2e.Client{c, c.On(s.Serve(env...))}
}

// countStatuses makes calls at the same time, and counts their statuses.
func countStatuses(calls int, call func(i int) e2e.Reply) map[int]int {
	var mu sync.Mutex
	var group sync.WaitGroup
	statuses := map[int]int{}
	for i := range calls {
		group.Go(func() {
			status := call(i).Status
			mu.Lock()
			defer mu.Unlock()
			statuses[status]++
		})
	}
	group.Wait()
	return statuses
}

// launchPair starts two instances on an empty database at the same moment. Embedded mode has only one.
func launchPair(s *e2e.Site) [2]*e2e.Instance {
	if s.Embedded() {
		only := s.Serve()
		return [2]*e2e.Instance{only, only}
	}
	pair := [2]*e2e.Instance{s.Launch(), s.Launch()}
	for _, server := range pair {
		server.Await("/readyz")
	}
	return pair
}
