package stack

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"time"
)

// timeout is long enough for crash recovery on a busy machine.
const timeout = 2 * time.Minute

// Process is a server with a fixed port and folder. Its methods may be called
// from any goroutine, and one that would not change its state does nothing.
type Process struct {
	program string
	args    []string
	dir     string
	addr    string
	ping    func(context.Context) error

	mu     sync.Mutex
	child  *child
	paused bool
}

// Addr is the server's host:port.
func (p *Process) Addr() string { return p.addr }

// PID is the id of the running server, or 0.
func (p *Process) PID() int {
	p.mu.Lock()
	defer p.mu.Unlock()
	if !p.running() {
		return 0
	}
	return p.child.cmd.Process.Pid
}

// Start runs the server and waits until it answers.
func (p *Process) Start() error {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.running() {
		return nil
	}
	log, err := os.OpenFile(p.logPath(), os.O_CREATE|os.O_WRONLY|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	defer log.Close()
	cmd := exec.Command(p.program, p.args...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = p.dir, log, log
	c, err := spawn(cmd)
	if err != nil {
		return err
	}
	p.child, p.paused = c, false
	if err := p.awaitReady(); err != nil {
		return p.failure("start", errors.Join(err, p.kill()))
	}
	return nil
}

// Stop shuts the server down cleanly and waits for it. One that will not go is
// killed, and that is an error.
func (p *Process) Stop() error {
	p.mu.Lock()
	defer p.mu.Unlock()
	if !p.running() {
		return nil
	}
	if err := p.child.terminate(); err != nil {
		return err
	}
	select {
	case <-p.child.done:
		return nil
	case <-time.After(timeout):
		return p.failure("stop", errors.Join(context.DeadlineExceeded, p.kill()))
	}
}

// Kill sends SIGKILL and waits until the server is gone.
func (p *Process) Kill() error {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.kill()
}

// Pause freezes the server: connections open, but nothing answers.
func (p *Process) Pause() error { return p.setPaused(true, (*child).pause) }

// Resume undoes Pause.
func (p *Process) Resume() error { return p.setPaused(false, (*child).resume) }

func (p *Process) setPaused(paused bool, apply func(*child) error) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	if !p.running() {
		return fmt.Errorf("%s is not running", p.program)
	}
	if p.paused == paused {
		return nil
	}
	p.paused = paused
	return apply(p.child)
}

func (p *Process) running() bool { return p.child != nil && p.child.running() }

func (p *Process) kill() error {
	if !p.running() {
		return nil
	}
	if err := p.child.kill(); err != nil {
		return err
	}
	<-p.child.done
	return nil
}

func (p *Process) awaitReady() error {
	err := await(func(ctx context.Context) error {
		if !p.running() {
			return nil
		}
		// The client libraries log each refused connection, so dial first.
		conn, err := new(net.Dialer).DialContext(ctx, "tcp", p.addr)
		if err != nil {
			return err
		}
		_ = conn.Close()
		return p.ping(ctx)
	})
	if !p.running() {
		return errors.New(p.child.cmd.ProcessState.String())
	}
	return err
}

func (p *Process) port() string { return strings.TrimPrefix(p.addr, loopback+":") }

func (p *Process) logPath() string { return filepath.Join(p.dir, "server.log") }

func (p *Process) failure(action string, cause error) error {
	log, err := os.ReadFile(p.logPath())
	return fmt.Errorf("%s %s: %w; its log ends:\n%s", action, p.program, errors.Join(cause, err), tail(log))
}

func tail(log []byte) string {
	lines := strings.Split(strings.TrimSpace(string(log)), "\n")
	return strings.Join(lines[max(0, len(lines)-20):], "\n")
}

// await repeats check until it passes, or returns its last error.
func await(check func(context.Context) error) error {
	ctx, cancel := context.WithTimeout(context.Background(), timeout)
	defer cancel()
	for {
		err := check(ctx)
		if err == nil {
			return nil
		}
		select {
		case <-ctx.Done():
			return fmt.Errorf("not ready after %s: %w", timeout, err)
		case <-time.After(20 * time.Millisecond):
		}
	}
}
