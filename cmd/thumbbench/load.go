package main

import (
	"bufio"
	"cmp"
	_ "embed"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

//go:embed load.lua
var loadScript []byte

// side is one contender in a race.
type side struct {
	name string
	server
	ours    bool
	stretch int // makes its runs so many times as long
	work    workload
	verify  func() // fails unless its counts equal its rows
	// before and after, if set, run just around each load.
	before, after func()
	// recount, if set, corrects what wrk has counted.
	recount func(*result)
}

func (s side) doing(work workload) side {
	s.work = work
	return s
}

func (s side) called(name string) side {
	s.name = name
	return s
}

// result is what wrk measured, the processor time that each request took, and the server's peak memory.
type result struct {
	Requests, Micros, P50, P99, Errors int
	app, redis, mysql                  time.Duration
	megabytes                          int
}

func (r result) rate() float64 { return float64(r.Requests-r.Errors) / float64(r.Micros) * 1e6 }

const (
	connections     = 64
	manyConnections = 256
	// No side that writes to a store comes to the end of its list, where it would begin again.
	requestsPerSecond = 100_000
	// A list that only reads may begin again.
	longestReadList = 100_000
)

// writeRequests lists the requests of a run for load.lua. A seed gives every side the same ones.
func (s *site) writeRequests(path string, work workload, seed int, length time.Duration) {
	file := must(os.Create(path))
	list, p, writes := bufio.NewWriterSize(file, 1<<20), s.data.picker(seed), false
	for i := 0; i < requestsPerSecond*int(length.Seconds()) && (writes || i < longestReadList); i++ {
		r := work(p)
		fmt.Fprintf(list, "%s %s HTTP/1.1\tHost: bench\tAuthorization: Bearer %s\t", r.method, r.path, token(r.user))
		if r.body != "" {
			writes = true
			i += strings.Count(r.body, "},{") // a batch counts as its thumbs
			fmt.Fprintf(list, "Content-Type: application/json\tContent-Length: %d\t", len(r.body))
		}
		fmt.Fprintf(list, "\t%s\n", r.body)
	}
	check(list.Flush())
	check(file.Sync()) // or the stores' first sync would pay for it
	check(file.Close())
}

// load drives one side with wrk.
func (s *site) load(side side, conns, seed int, length time.Duration) (r result) {
	script, requests := filepath.Join(s.dir, "load.lua"), filepath.Join(s.dir, "requests")
	check(os.WriteFile(script, loadScript, 0o600))
	s.writeRequests(requests, side.work, seed, length)

	s.settle()
	if side.before != nil {
		side.before()
	}
	s.notePeak(side)
	resetPeakMemory(side.pid)
	app, redis, mysql := cpuTime([]int{side.pid}), cpuTime(s.redisPIDs), cpuTime(s.mysqlPIDs)
	printed := output(exec.CommandContext(s.ctx, "wrk", "--threads", "1", "--connections", strconv.Itoa(conns), "--timeout", "5s",
		"--duration", strconv.Itoa(int(length.Seconds()))+"s", "--script", script, side.url, "--", requests))
	check(json.Unmarshal([]byte(printed[strings.LastIndexByte(printed, '{'):]), &r))
	if side.after != nil {
		side.after()
	}
	if side.recount != nil {
		side.recount(&r)
	}
	s.report.errors += r.Errors
	each := time.Duration(max(r.Requests, 1))
	r.app, r.redis, r.mysql = (cpuTime([]int{side.pid})-app)/each, (cpuTime(s.redisPIDs)-redis)/each, (cpuTime(s.mysqlPIDs)-mysql)/each
	r.megabytes = s.notePeak(side)
	progress("  %-12s %7.0f/s  p50 %5d µs  p99 %6d µs  %d errors  app %v redis %v mysql %v  %d MB",
		side.name, r.rate(), r.P50, r.P99, r.Errors, r.app, r.redis, r.mysql, r.megabytes)
	return r
}

// notePeak returns a side's peak memory, and keeps the product's highest.
func (s *site) notePeak(side side) int {
	megabytes := peakMemory(side.pid)
	if side.ours {
		s.peak = max(s.peak, megabytes)
	}
	return megabytes
}

// settle waits until the stores have no work left from the load before.
func (s *site) settle() {
	stores := slices.Concat(s.redisPIDs, s.mysqlPIDs)
	s.await(func() bool {
		used := cpuTime(stores)
		time.Sleep(250 * time.Millisecond)
		return cpuTime(stores)-used <= 40*time.Millisecond
	})
}

// race runs the sides in turn, round after round, after a second's warm-up.
// For each it returns the run of median rate, with the median latencies, all the errors and the highest memory.
func (s *site) race(conns int, sides ...side) []result {
	runs := make([][]result, len(sides))
	s.seeds++
	for _, side := range sides {
		s.load(side.called("warm-up"), conns, s.seeds, time.Second)
	}
	for round := range s.Rounds {
		s.seeds++
		for turn := range sides {
			i := (turn + round) % len(sides) // no side always runs in the other's wake
			side := sides[i]
			runs[i] = append(runs[i], s.load(side, conns, s.seeds, s.Length*time.Duration(max(side.stretch, 1))))
			if side.verify != nil {
				side.verify()
			}
		}
	}
	medians := make([]result, len(sides))
	for i, runs := range runs {
		m := median(runs, result.rate)
		m.P50, m.P99 = median(runs, func(r result) float64 { return float64(r.P50) }).P50, median(runs, func(r result) float64 { return float64(r.P99) }).P99
		m.Errors = 0
		for _, run := range runs {
			m.Errors += run.Errors
			m.megabytes = max(m.megabytes, run.megabytes)
		}
		medians[i] = m
	}
	return medians
}

// median is the lower of the middle two where there is no middle one.
func median[T any](items []T, by func(T) float64) T {
	return slices.SortedFunc(slices.Values(items), func(a, b T) int { return cmp.Compare(by(a), by(b)) })[(len(items)-1)/2]
}
