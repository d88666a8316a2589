package note

import (
	"errors"
	"math"
	"strconv"

	"github.com/thumbnote/thumbnote/domain/fault"
)

// Overhead is charged for the rows of each note and picture, so that empty ones
// fill a quota too. Stored usage includes it: changing it takes a migration.
const Overhead = 1000

// Size is how many bytes the note counts against its author's quota.
func (n *Note) Size() int64 { return Overhead + int64(len(n.Title)+len(n.Text)) }

// Quota is how many bytes one user may store.
type Quota int64

// Unlimited is a quota that refuses nothing.
const Unlimited Quota = math.MaxInt64

// Check refuses growth past the quota. A write that does not grow always passes,
// so a user who is over the quota can still delete, shorten and hide notes.
func (q Quota) Check(used, growth int64) error {
	if growth <= 0 || used+growth <= int64(q) {
		return nil
	}
	megabytes := strconv.FormatFloat(float64(q)/1e6, 'f', -1, 64)
	return fault.Newf(fault.TooLarge,
		"note.quota", "this would take you past your quota of %s MB; delete or shorten some notes, or delete unused pictures on your account page", megabytes).
		WithCause(errOverQuota)
}

var errOverQuota = errors.New("over the quota")

// IsOverQuota reports whether an error is a refusal of Check's.
func IsOverQuota(err error) bool { return errors.Is(err, errOverQuota) }
