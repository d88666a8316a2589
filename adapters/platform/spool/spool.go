// Package spool holds a file on its way to or from a client: in memory while it is small, and
// then on disk. Its limits and a route's deadline bound what slow clients can hold.
package spool

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"sync"

	"github.com/thumbnote/thumbnote/domain/fault"
	"github.com/thumbnote/thumbnote/domain/thumb"
)

const (
	// A file is large if it outgrows maxMemory. Only large ones share a
	// limit, so that they cannot keep anyone from a small one.
	maxMemory    = 256 << 10
	retrySeconds = 5
)

// Pool counts the files under way on one instance.
type Pool struct {
	perUser int
	mu      sync.Mutex
	byUser  map[thumb.UserID]int
	large   chan struct{} // holds a token for each temporary file
}

// NewPool allows so many files for each user, and so many large ones in all.
func NewPool(perUser, large int) *Pool {
	return &Pool{perUser: perUser, byUser: map[thumb.UserID]int{}, large: make(chan struct{}, large)}
}

// Begin starts an empty file, which the caller must close.
func (p *Pool) Begin(user thumb.UserID) (*File, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.byUser[user] == p.perUser {
		return nil, retryLater(fault.Newf(fault.TooFast, "spool.userLimit", "you have %d downloads or uploads under way; wait for one to end", p.perUser))
	}
	p.byUser[user]++
	return &File{pool: p, user: user}, nil
}

func (p *Pool) end(user thumb.UserID) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.byUser[user]--
	if p.byUser[user] == 0 {
		delete(p.byUser, user)
	}
}

func retryLater(refusal *fault.Error) error {
	refusal.RetryAfter = retrySeconds
	return refusal
}

// File is written at its end, and read anywhere.
type File struct {
	pool *Pool
	user thumb.UserID
	size int64

	memory   []byte
	disk     *os.File
	unlinked bool
}

func (f *File) Write(p []byte) (int, error) {
	f.size += int64(len(p))
	if f.size <= maxMemory {
		f.memory = append(f.memory, p...)
		return len(p), nil
	}
	if f.disk == nil {
		if err := f.moveToDisk(); err != nil {
			return 0, err
		}
	}
	n, err := f.disk.Write(p)
	return n, diskFailure(err)
}

func (f *File) moveToDisk() (err error) {
	select {
	case f.pool.large <- struct{}{}:
	default:
		return retryLater(fault.Newf(fault.TooFast, "spool.serverLimit", "the server is busy with %d large downloads or uploads; try again shortly", cap(f.pool.large)))
	}
	if f.disk, err = os.CreateTemp("", "thumbnote-spool-"); err != nil {
		<-f.pool.large
		return diskFailure(err)
	}
	// A file without a name is gone however the process ends. Windows removes only a closed one.
	f.unlinked = os.Remove(f.disk.Name()) == nil
	_, err = f.disk.Write(f.memory)
	f.memory = nil
	return diskFailure(err)
}

func diskFailure(cause error) error {
	if cause == nil {
		return nil
	}
	failure := fault.Newf(fault.Unavailable, "spool.noRoom", "the server has no room for this file; try again later")
	return retryLater(failure.WithCause(fmt.Errorf("keeping a download or an upload in a temporary file (TMPDIR says where): %w", cause)))
}

// Size is how many bytes were written.
func (f *File) Size() int64 { return f.size }

// ReadAt implements io.ReaderAt.
func (f *File) ReadAt(p []byte, offset int64) (int, error) {
	if f.disk != nil {
		return f.disk.ReadAt(p, offset)
	}
	return bytes.NewReader(f.memory).ReadAt(p, offset)
}

// Since reads what was written from an offset until now.
func (f *File) Since(offset int64) *io.SectionReader {
	return io.NewSectionReader(f, offset, f.size-offset)
}

// Close frees the file's room and its place in the pool.
func (f *File) Close() {
	if f.disk != nil {
		_ = f.disk.Close()
		if !f.unlinked {
			_ = os.Remove(f.disk.Name())
		}
		<-f.pool.large
	}
	f.pool.end(f.user)
}
