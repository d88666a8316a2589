package notebook

import (
	"net/netip"
	"time"

	"github.com/thumbnote/thumbnote/domain/note"
	"github.com/thumbnote/thumbnote/domain/thumb"
)

// Policy is what an operator decides about the notebook.
type Policy struct {
	// OpenRegistration lets anyone register. Operators can always add accounts.
	OpenRegistration bool
	// Quota is how much each user may store.
	Quota note.Quota
	// NoLimits turns off the quota and every rate limit, as for a benchmark.
	NoLimits bool
}

// Rate is an allowance that can be spent at once and refills evenly over its
// period, so no period sees more than twice as many.
type Rate struct {
	Times int
	Per   time.Duration
}

var (
	registrationRate = Rate{20, time.Minute}  // for each network
	noteWriteRate    = Rate{500, time.Minute} // each user's adds, updates, previews and deletes; imports have a separate allowance of this size
	pictureRate      = Rate{120, time.Minute} // each user's uploads

	// A wrong password counts against its network at that account, and more loosely
	// against the network and against the account. So one network cannot lock a user out.
	guessRate        = Rate{10, time.Minute}
	networkGuessRate = Rate{30, time.Minute}
	accountGuessRate = Rate{60, time.Minute}
)

// Subject is whom a RateLimiter counts. Each limit sets only the fields that it counts by.
type Subject struct {
	user    thumb.UserID
	network netip.Prefix
	login   uint64 // a hash, since a client can send a login of any length
}

// networkOf returns the addresses that count as one client: an IPv4 address alone, or a whole IPv6 /64.
func networkOf(client netip.Addr) netip.Prefix {
	client = client.Unmap()
	network, _ := client.Prefix(min(client.BitLen(), 64))
	return network
}

func (p Policy) quota() note.Quota {
	if p.NoLimits {
		return note.Unlimited
	}
	return p.Quota
}

func (p Policy) limiter(newLimiter NewRateLimiter, rate Rate) RateLimiter {
	if p.NoLimits {
		return unlimited{}
	}
	return newLimiter(rate)
}

type unlimited struct{}

func (unlimited) Take(Subject) error  { return nil }
func (unlimited) Check(Subject) error { return nil }
