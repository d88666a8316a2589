package main

import (
	"encoding/json"
	"errors"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"sync"

	"github.com/thumbnote/thumbnote/adapters/standalone"
)

var (
	errSignedOut = errors.New("send your UUID in the header User")
	errNotYours  = errors.New("only its author may delete a post")
	errMissing   = errors.New("there is no such post or comment")
)

// entry is a post or a comment. Each kind numbers its own from 1.
type entry struct {
	ID      string   `json:"id"`
	Post    string   `json:"post,omitempty"` // a comment's
	Author  string   `json:"author"`
	Text    string   `json:"text"`
	Likes   int64    `json:"likes"`
	Liked   bool     `json:"liked"`
	LikedBy []string `json:"likedBy,omitempty"`
}

// forum keeps in memory, under one lock, what a real one has in its database.
type forum struct {
	likes *standalone.Thumbs

	mu      sync.Mutex
	entries map[string][]entry // by kind
	lastID  map[string]int
	points  map[string]int // by author
}

func newForum(likes *standalone.Thumbs) http.Handler {
	f := &forum{likes: likes, entries: map[string][]entry{}, lastID: map[string]int{}, points: map[string]int{}}
	mux := http.NewServeMux()
	mux.Handle("POST /post", f.handle(f.addPost))
	mux.Handle("GET /post/{id}", f.handle(f.showPost))
	mux.Handle("DELETE /post/{id}", f.handle(f.deletePost))
	mux.Handle("POST /post/{id}/comment", f.handle(f.addComment))
	mux.Handle("PUT /{kind}/{id}/like", f.handle(f.like))
	mux.Handle("DELETE /{kind}/{id}/like", f.handle(f.like))
	mux.Handle("GET /top", f.handle(f.topPosts))
	mux.Handle("GET /points", f.handle(func(*http.Request, string) (any, error) { return maps.Clone(f.points), nil }))
	return mux
}

var uuid = regexp.MustCompile(`^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$`)

// handle believes the header User, where a real forum would check a sign-in.
func (f *forum) handle(action func(r *http.Request, user string) (any, error)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		user := r.Header.Get("User")
		if !uuid.MatchString(user) {
			http.Error(w, errSignedOut.Error(), http.StatusUnauthorized)
			return
		}
		f.mu.Lock()
		defer f.mu.Unlock()
		switch reply, err := action(r, user); {
		case errors.Is(err, errMissing):
			http.Error(w, err.Error(), http.StatusNotFound)
		case errors.Is(err, errNotYours):
			http.Error(w, err.Error(), http.StatusForbidden)
		case err != nil:
			http.Error(w, err.Error(), http.StatusInternalServerError)
		default:
			w.Header().Set("Content-Type", "application/json")
			_ = json.NewEncoder(w).Encode(reply) // it fails only if the caller has gone
		}
	}
}

func (f *forum) find(kind, id string) (entry, error) {
	if i := slices.IndexFunc(f.entries[kind], func(e entry) bool { return e.ID == id }); i >= 0 {
		return f.entries[kind][i], nil
	}
	return entry{}, errMissing
}

func (f *forum) add(kind string, e entry) entry {
	f.lastID[kind]++
	e.ID = strconv.Itoa(f.lastID[kind])
	f.entries[kind] = append(f.entries[kind], e)
	return e
}

func (f *forum) commentsOn(post string) []entry {
	return slices.DeleteFunc(append([]entry{}, f.entries["comment"]...), func(e entry) bool { return e.Post != post })
}

func (f *forum) addPost(r *http.Request, user string) (any, error) {
	return f.add("post", entry{Author: user, Text: r.FormValue("text")}), nil
}

func (f *forum) addComment(r *http.Request, user string) (any, error) {
	post, err := f.find("post", r.PathValue("id"))
	if err != nil {
		return nil, err
	}
	return f.add("comment", entry{Post: post.ID, Author: user, Text: r.FormValue("text")}), nil
}

func (f *forum) showPost(r *http.Request, user string) (any, error) {
	post, err := f.find("post", r.PathValue("id"))
	if err != nil {
		return nil, err
	}
	posts, comments := []entry{post}, f.commentsOn(post.ID)
	err = errors.Join(f.showLikes(r.Context(), "post", posts, user), f.showLikes(r.Context(), "comment", comments, user))
	return map[string]any{"post": posts[0], "comments": comments}, err
}

func (f *forum) deletePost(r *http.Request, user string) (any, error) {
	post, err := f.find("post", r.PathValue("id"))
	if err != nil {
		return nil, err
	}
	if post.Author != user {
		return nil, errNotYours
	}
	if err := f.deleteLikes(r.Context(), post); err != nil {
		return nil, err
	}
	f.entries["post"] = slices.DeleteFunc(f.entries["post"], func(e entry) bool { return e.ID == post.ID })
	f.entries["comment"] = slices.DeleteFunc(f.entries["comment"], func(e entry) bool { return e.Post == post.ID })
	return true, nil
}
