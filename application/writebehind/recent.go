package writebehind

// recent is a map that keeps what was used lately, within a number of bytes. When its young
// half is full, the old half is dropped and the young one becomes old. A missing key reads as zero.
type recent[K comparable, V any] struct {
	young       map[K]keyed[K, V]
	old         map[K]keyed[K, V]
	bytes, room int // of the young half
	weigh       func(K, V) int
}

// keyed holds on to the key that was put, since an equal one may keep more memory alive.
type keyed[K comparable, V any] struct {
	key   K
	value V
}

func newRecent[K comparable, V any](bytes int, weigh func(K, V) int) *recent[K, V] {
	return &recent[K, V]{young: map[K]keyed[K, V]{}, room: bytes / 2, weigh: weigh}
}

// get counts as a use.
func (r *recent[K, V]) get(key K) V {
	entry, found := r.young[key]
	if !found {
		if entry, found = r.old[key]; found {
			r.put(entry.key, entry.value)
		}
	}
	return entry.value
}

// peek does not count as a use.
func (r *recent[K, V]) peek(key K) V {
	if entry, found := r.young[key]; found {
		return entry.value
	}
	return r.old[key].value
}

func (r *recent[K, V]) put(key K, value V) {
	if before, found := r.young[key]; found {
		r.bytes -= r.weigh(key, before.value)
	}
	delete(r.old, key)
	if r.bytes >= r.room {
		delete(r.young, key)
		r.old, r.young, r.bytes = r.young, map[K]keyed[K, V]{}, 0
	}
	r.young[key] = keyed[K, V]{key, value}
	r.bytes += r.weigh(key, value)
}

func (r *recent[K, V]) clear() { r.young, r.old, r.bytes = map[K]keyed[K, V]{}, nil, 0 }
