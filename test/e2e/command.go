package e2e

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// RefusesToStart returns all that a server printed before it exited with 1.
func (s *Site) RefusesToStart(t *testing.T, env ...string) string {
	var printed strings.Builder
	cmd := s.Command(append([]string{"THUMBNOTE_ADDR=127.0.0.1:0", "THUMBNOTE_LOG_LEVEL=debug"}, env...), s.serve...)
	cmd.Stdout, cmd.Stderr = &printed, &printed
	require.NoError(t, cmd.Start())
	defer time.AfterFunc(Timeout, func() { _ = cmd.Process.Kill() }).Stop()
	require.EqualError(t, cmd.Wait(), "exit status 1", printed.String())
	return printed.String()
}

// Command prepares a run of the program with the site's settings plus env. Rate limits are off unless env turns them on.
func (s *Site) Command(env []string, args ...string) *exec.Cmd {
	program := s.Program
	if program == "" {
		program = Program(s.T)
	}
	inherited := slices.DeleteFunc(os.Environ(), func(v string) bool { return strings.HasPrefix(v, "THUMBNOTE_") })
	cmd := exec.Command(program, args...)
	cmd.Dir = s.T.TempDir()
	cmd.Env = slices.Concat(inherited, []string{"GORACE=atexit_sleep_ms=0", "THUMBNOTE_RATE_LIMITS=false"}, s.Env, env)
	return cmd
}

// Run runs a command to its end.
func (s *Site) Run(args ...string) (stdout, stderr string, err error) {
	var out, errs bytes.Buffer
	cmd := s.Command(nil, args...)
	cmd.Stdout, cmd.Stderr = &out, &errs
	err = cmd.Run()
	return out.String(), errs.String(), err
}

// MustRun returns what a command printed, and fails the test if the command fails.
func (s *Site) MustRun(args ...string) string {
	s.T.Helper()
	stdout, stderr, err := s.Run(args...)
	require.NoError(s.T, err, stderr)
	return stdout
}

// CSVHeader is the first line of an export.
const CSVHeader = "userId,noteId,thumbTime\n"

// CSVFile writes a temporary file to import, and returns its path.
func CSVFile(t *testing.T, format string, args ...any) string {
	path := filepath.Join(t.TempDir(), "thumbs.csv")
	require.NoError(t, os.WriteFile(path, fmt.Appendf(nil, format, args...), 0o600))
	return path
}
