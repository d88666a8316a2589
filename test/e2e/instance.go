package e2e

import (
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/thumbnote/thumbnote/test/stack"
)

// Timeout is how long a test waits for something that must happen. It is generous, for a busy machine.
const Timeout = 2 * time.Minute

// shownLines is how much of a server's log a failed test prints.
const shownLines = 15

// Eventually retries a check until it passes.
func Eventually(t *testing.T, check func(*assert.CollectT)) {
	t.Helper()
	require.EventuallyWithT(t, check, Timeout, 25*time.Millisecond)
}

// Instance is one server process. It keeps its address and its log when started again.
type Instance struct {
	*Site
	URL     string
	Env     []string
	LogPath string
	Cmd     *exec.Cmd
}

// Serve starts a server and waits until it is ready.
func (s *Site) Serve(env ...string) *Instance {
	i := s.Launch(env...)
	i.Await("/readyz")
	return i
}

// ServeWithoutDrain starts a server whose job runs only when a test asks. A durable Redis is
// drained only then; a stock Redis and embedded mode are still drained each second.
func (s *Site) ServeWithoutDrain(env ...string) *Instance {
	return s.Serve(append(env, "THUMBNOTE_DRAIN_EVERY=0", "THUMBNOTE_PERSIST_CRON=@every 24h")...)
}

// Launch starts a server without waiting. When the test ends the server is stopped, and
// the test fails if its log shows a data race, a panic or an internal error.
func (s *Site) Launch(env ...string) *Instance {
	addr, err := stack.FreeAddr()
	require.NoError(s.T, err)
	i := &Instance{Site: s, URL: "http://" + addr, Env: append(env, "THUMBNOTE_ADDR="+addr), LogPath: filepath.Join(s.T.TempDir(), "log")}
	i.Start()
	s.T.Cleanup(func() {
		assert.NoError(s.T, i.Stop())
		log := i.Log()
		if assert.NotRegexp(s.T, `DATA RACE|panic|"request failed"`, log) && s.T.Failed() {
			lines := slices.Collect(strings.Lines(log))
			s.T.Logf("the end of the log of %s:\n%s", i.URL, strings.Join(lines[max(len(lines)-shownLines, 0):], ""))
		}
	})
	return i
}

// Start starts the process again after Stop or Kill, without waiting until it is ready.
func (i *Instance) Start() {
	log, err := os.OpenFile(i.LogPath, os.O_CREATE|os.O_APPEND|os.O_WRONLY, 0o600)
	require.NoError(i.T, err)
	i.Cmd = i.Command(i.Env, append(i.serve, "serve")...)
	i.Cmd.Stdout, i.Cmd.Stderr = log, log
	require.NoError(i.T, i.Cmd.Start())
	require.NoError(i.T, log.Close())
}

// Await waits until a path answers 200.
func (i *Instance) Await(path string) {
	i.T.Helper()
	Eventually(i.T, func(c *assert.CollectT) {
		reply := i.Anonymous().Get(path)
		assert.Equal(c, http.StatusOK, reply.Status, "%v\n%s", reply.Err, i.Log())
	})
}

// Stop sends SIGTERM, and returns the exit's error.
func (i *Instance) Stop() error { return i.StopWith(syscall.SIGTERM) }

func (i *Instance) Kill() { _ = i.StopWith(syscall.SIGKILL) }

// StopWith sends a signal and waits for the exit, even if the process is paused.
func (i *Instance) StopWith(signal syscall.Signal) error {
	if i.Cmd.ProcessState != nil {
		return nil
	}
	i.Signal(syscall.SIGCONT)
	i.Signal(signal)
	return i.Cmd.Wait()
}

func (i *Instance) Signal(signal syscall.Signal) { _ = i.Cmd.Process.Signal(signal) }

func (i *Instance) Log() string {
	log, _ := os.ReadFile(i.LogPath)
	return string(log)
}
