package main

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/thumbnote/thumbnote/test/stack"
)

// bench is one run: what it has started, and what it has found.
type bench struct {
	benchCommand
	ctx      context.Context
	measures *regexp.Regexp
	dir      string
	program  string
	cleanups []func() error
	report   report
	seeds    int
}

func (b *bench) prepare() {
	b.dir = must(os.MkdirTemp(b.Scratch, "thumbbench"))
	b.later(func() error { return os.RemoveAll(b.dir) })
	b.program = filepath.Join(b.dir, "thumbnote")
	output(exec.CommandContext(b.ctx, "go", "build", "-o", b.program, "./cmd/thumbnote"))
	b.report.method = fmt.Sprintf("Medians of %d runs of %s each.", b.Rounds, b.Length)
}

// wants reports whether --only selects a measure.
func (b *bench) wants(measure string) bool { return b.measures.MatchString(measure) }

func (b *bench) later(cleanup func() error) { b.cleanups = append(b.cleanups, cleanup) }

// unwind stops all that was started after the first so many things.
func (b *bench) unwind(mark int) {
	for _, cleanup := range slices.Backward(b.cleanups[mark:]) {
		if err := cleanup(); err != nil {
			progress("cleaning up: %v", err)
		}
	}
	b.cleanups = b.cleanups[:mark]
}

// inBothModes runs a scenario on a durable Redis, and then embedded.
func (b *bench) inBothModes(run func(*site)) {
	for _, newSite := range []func() *site{func() *site { return b.fullSite(true) }, b.embeddedSite} {
		mark := len(b.cleanups)
		run(newSite())
		b.unwind(mark)
	}
}

func (b *bench) folder() string {
	dir := must(os.MkdirTemp(b.dir, ""))
	b.later(func() error { return os.RemoveAll(dir) })
	return dir
}

func output(cmd *exec.Cmd) string {
	var errs strings.Builder
	cmd.Stderr = &errs
	out, err := cmd.Output()
	if err != nil {
		check(fmt.Errorf("%s: %w\n%s", strings.Join(cmd.Args, " "), err, errs.String()))
	}
	return string(out)
}

// server is a running HTTP server.
type server struct {
	url   string
	pid   int
	stop  func() error
	admin int // the user who may ask for its status
}

// serve starts a server, which takes its address from THUMBNOTE_ADDR, and waits for it.
func (b *bench) serve(cmd *exec.Cmd) server {
	addr := must(stack.FreeAddr())
	cmd.Env, cmd.Stderr = append(cmd.Env, "THUMBNOTE_ADDR="+addr), os.Stderr
	check(cmd.Start())
	s := server{"http://" + addr, cmd.Process.Pid, sync.OnceValue(func() error {
		_ = cmd.Process.Signal(os.Interrupt)
		return cmd.Wait()
	}), admin}
	b.later(s.stop)
	b.await(func() bool {
		reply, err := http.Get(s.url + "/readyz")
		return err == nil && reply.Body.Close() == nil && reply.StatusCode == http.StatusOK
	})
	return s
}

// await waits up to a minute for a condition.
func (b *bench) await(condition func() bool) {
	began := time.Now()
	for !condition() {
		check(b.ctx.Err())
		if time.Since(began) > time.Minute {
			check(context.DeadlineExceeded)
		}
		time.Sleep(20 * time.Millisecond)
	}
}

func timed(work func()) time.Duration {
	began := time.Now()
	work()
	return time.Since(began)
}

// cpuTime is what some processes have used so far.
func cpuTime(pids []int) (used time.Duration) {
	const tick = 10 * time.Millisecond
	for _, pid := range pids {
		stat := string(must(os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))))
		fields := strings.Fields(stat[strings.LastIndexByte(stat, ')'):])
		used += time.Duration(must(strconv.Atoi(fields[12]))+must(strconv.Atoi(fields[13]))) * tick
	}
	return used
}

func resetPeakMemory(pid int) {
	check(os.WriteFile(fmt.Sprintf("/proc/%d/clear_refs", pid), []byte("5"), 0))
}

// peakMemory is the most that a process has held since its start or resetPeakMemory, in megabytes.
func peakMemory(pid int) int {
	_, rest, _ := strings.Cut(string(must(os.ReadFile(fmt.Sprintf("/proc/%d/status", pid)))), "VmHWM:")
	return must(strconv.Atoi(strings.Fields(rest)[0])) / 1024
}
