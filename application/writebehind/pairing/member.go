package pairing

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"maps"
	"slices"
	"sync"
	"time"
)

// member decides, round by round, whether this instance belongs on the rosters.
type member struct {
	instance   string
	views      []*view // SQL, then each partition of Redis
	sql, redis *view   // the first two

	err          error  // nil while paired
	site, former string // the id that it last wrote, and the one before
	server       string // the Redis server that it is paired with
	own          heartbeat
	beatAt       time.Time
	waitingSince time.Time // since when both stores have answered without taking it
}

func newMember(sql Register, redis []Register) *member {
	m := &member{instance: newID(), err: ErrWaiting, waitingSince: time.Now()}
	for _, register := range append([]Register{sql}, redis...) {
		m.views = append(m.views, &view{Register: register})
	}
	m.sql, m.redis = m.views[0], m.views[1]
	return m
}

func newID() string { return rand.Text()[:12] }

// round reads the rosters, and writes the heartbeat where this instance may.
func (m *member) round(ctx context.Context) error {
	_ = each(ctx, m.views, func(ctx context.Context, v *view) error {
		v.load(ctx)
		return nil
	})
	up := slices.DeleteFunc(slices.Clone(m.views), func(v *view) bool { return v.loadErr != nil })
	both := m.sql.loadErr == nil && len(up) > 1
	if !both || m.err == nil {
		m.waitingSince = time.Now()
	}
	site := m.chooseSite(up, both)
	if site == "" {
		return m.standAside(ctx, up, both)
	}
	err := m.renew(ctx, up, site)
	if err == nil {
		m.err = nil
	}
	return err
}

// chooseSite returns the id under which to write to the stores that are up, or none.
func (m *member) chooseSite(up []*view, both bool) string {
	foreign := func(v *view) bool { return v.Site != m.site && v.Site != m.former && v.Site != "" }
	incumbent := m.site != "" && !slices.ContainsFunc(up, foreign)
	moved := m.redis.server != m.server
	switch {
	case !both && incumbent && m.err == nil:
		return m.site
	case !both:
		return ""
	case incumbent && moved && m.anyOther(m.sql, m.keepsOldServer):
		return ""
	case incumbent && (moved || slices.ContainsFunc(up, func(v *view) bool { return v.wentBack(m.instance) })):
		// The new id shuts out instances that later come back to the server which this one replaced.
		return newID()
	case incumbent:
		return m.site
	case m.anyOther(m.sql, func(instance string) bool { return m.heardInAll(up, instance) }):
		return m.sql.Site
	case !slices.ContainsFunc(up, m.isHeld):
		return newID()
	}
	return ""
}

// anyOther reports whether the test holds for another instance that has a claim on a store.
func (m *member) anyOther(v *view, test func(instance string) bool) bool {
	for instance, heartbeat := range v.Instances {
		if instance != m.instance && !heartbeat.Guest && test(instance) {
			return true
		}
	}
	return false
}

func (m *member) keepsOldServer(instance string) bool {
	return m.sql.mayLive(instance, Silence) && m.sql.Instances[instance].Redis == m.server
}

// heardInAll reports whether an instance has just written to the very stores that this one reads.
func (m *member) heardInAll(up []*view, instance string) bool {
	differs := func(v *view) bool { return v.Site != m.sql.Site || v.Instances[instance] != m.sql.Instances[instance] }
	return m.sql.justHeard(instance) && !slices.ContainsFunc(up, differs)
}

func (m *member) isHeld(v *view) bool {
	silence := Silence
	if m.refused() {
		silence = rivalSilence
	}
	return m.anyOther(v, func(instance string) bool { return v.mayLive(instance, silence) })
}

func (m *member) refused() bool { return m.err != nil && !errors.Is(m.err, ErrWaiting) }

// standAside notes why this instance is not paired, and lets the site know what it must.
func (m *member) standAside(ctx context.Context, up []*view, both bool) error {
	// An instance of this site would have been heard in both stores by now.
	outlastedWait := func(v *view) bool {
		return m.anyOther(v, func(instance string) bool {
			heard, wait := v.heard[instance], slowWait
			if slices.ContainsFunc(up, func(v *view) bool { return !v.justHeard(instance) }) {
				wait = Silence
			}
			return heard.last.Sub(heard.first) > wait && heard.last.Sub(m.waitingSince) > wait
		})
	}
	switch {
	case outlastedWait(m.sql):
		m.err, m.site = ErrOtherRedis, ""
	case slices.ContainsFunc(up, outlastedWait):
		m.err, m.site = ErrOtherMySQL, ""
	case m.err == nil:
		m.err = ErrWaiting
	}
	// Instances that wait for each other must hear which server each now reaches. And one
	// that may write to the database without this site's Redis must not go unnoticed.
	moving, guest := both && m.site != "" && m.site == m.sql.Site, !both || errors.Is(m.err, ErrOtherRedis)
	hasAudience := m.sql.loadErr == nil && m.anyOther(m.sql, func(string) bool { return true })
	if !hasAudience || !moving && !guest {
		return nil
	}
	m.beat(guest, false)
	return each(ctx, m.views[:1], func(ctx context.Context, v *view) error { return m.write(ctx, v, v.Site, nil) })
}

// renew writes the heartbeat to every store that is up, and drops the instances that are gone.
func (m *member) renew(ctx context.Context, up []*view, site string) error {
	gone := func(instance string) bool {
		return m.sql.loadErr == nil && !slices.ContainsFunc(up, func(v *view) bool { return v.mayLive(instance, Silence) })
	}
	write := func(ctx context.Context, v *view) error { return m.write(ctx, v, site, gone) }
	m.beat(false, site != m.site)
	if site == m.site {
		// A store that went back is left so until the site can take a new id in both.
		return each(ctx, slices.DeleteFunc(slices.Clone(up), func(v *view) bool { return v.wentBack(m.instance) }), write)
	}
	// SQL goes first, which settles a race between two new ids.
	if err := each(ctx, up[:1], write); err != nil {
		return err
	}
	m.site, m.former, m.server = site, m.site, m.redis.server
	return each(ctx, up[1:], write)
}

// beat makes the next heartbeat, if one is due or there is news.
func (m *member) beat(guest, news bool) {
	if news || guest != m.own.Guest || m.redis.server != m.own.Redis || time.Since(m.beatAt) >= beatEvery {
		m.own, m.beatAt = heartbeat{m.own.Beat + 1, m.redis.server, guest}, time.Now()
	}
}

func (m *member) write(ctx context.Context, v *view, site string, gone func(instance string) bool) error {
	if v.Site != site || v.Instances[m.instance] != m.own {
		next := roster{site, map[string]heartbeat{}}
		maps.Copy(next.Instances, v.Instances)
		maps.DeleteFunc(next.Instances, func(instance string, _ heartbeat) bool { return gone != nil && gone(instance) })
		next.Instances[m.instance] = m.own
		if err := v.store(ctx, next); err != nil {
			return err
		}
	}
	v.written, v.renewed = m.own.Beat, m.beatAt
	return nil
}

func (m *member) state(began time.Time) *state {
	s := &state{began: began, err: m.err, lease: Lease{m.site, m.server}, lastTry: m.redis.tried}
	for _, v := range m.views {
		s.renewed, s.down = append(s.renewed, v.renewed), append(s.down, cmp.Or(v.loadErr, v.writeErr))
	}
	guests := maps.Clone(m.sql.Instances)
	maps.DeleteFunc(guests, func(_ string, h heartbeat) bool { return !h.Guest })
	for _, instance := range slices.Concat(slices.Collect(maps.Keys(guests)), slices.Collect(maps.Keys(m.redis.Instances))) {
		if instance != m.instance {
			s.othersHeard = append(s.othersHeard, m.redis.heard[instance].after)
		}
	}
	return s
}

// leave takes this instance off the rosters, so that the next need not wait for its silence.
func (m *member) leave(ctx context.Context) {
	_ = each(ctx, m.views, func(ctx context.Context, v *view) error {
		for m.own.Beat > 0 {
			v.load(ctx)
			if _, listed := v.Instances[m.instance]; v.loadErr != nil || !listed {
				return v.loadErr
			}
			delete(v.Instances, m.instance)
			if err := v.store(ctx, v.roster); !errors.Is(err, errOvertaken) {
				return err
			}
		}
		return nil
	})
}

// each works on the views at once, so that a frozen store delays no other.
func each(ctx context.Context, views []*view, work func(context.Context, *view) error) error {
	ctx, cancel := context.WithTimeout(ctx, Silence)
	defer cancel()
	errs := make([]error, len(views))
	var running sync.WaitGroup
	for i, v := range views {
		running.Go(func() { errs[i] = work(ctx, v) })
	}
	running.Wait()
	return errors.Join(errs...)
}
