package main

import (
	"context"
	"errors"
	"net/http"
	"slices"

	"github.com/thumbnote/thumbnote/application/items"
	"github.com/thumbnote/thumbnote/domain/item"
	"github.com/thumbnote/thumbnote/domain/paging"
)

// like gives a like on PUT, and takes it back on DELETE. The author's points follow, but not on a repeat.
func (f *forum) like(r *http.Request, user string) (any, error) {
	kind := r.PathValue("kind")
	liked, err := f.find(kind, r.PathValue("id"))
	if err != nil {
		return nil, err
	}
	result, err := f.likes.Set(r.Context(), item.Pair{Kind: kind, Item: liked.ID, User: user}, r.Method == http.MethodPut)
	if result.Changed && result.On {
		f.points[liked.Author]++
	} else if result.Changed {
		f.points[liked.Author]--
	}
	return map[string]any{"liked": result.On, "likes": result.Count}, err
}

// showLikes fills in each entry's count, whether the user likes it, and its three latest fans.
func (f *forum) showLikes(ctx context.Context, kind string, entries []entry, user string) error {
	for some := range slices.Chunk(entries, items.MaxStatusItems) {
		query := items.StatusQuery{Kind: kind, User: user, Fans: 3}
		for _, e := range some {
			query.Items = append(query.Items, e.ID)
		}
		statuses, err := f.likes.Status(ctx, query)
		if err != nil {
			return err
		}
		for i, status := range statuses {
			some[i].Likes, some[i].Liked, some[i].LikedBy = status.Count, status.On, status.Fans
		}
	}
	return nil
}

// topPosts lists the ten posts with the most likes from the last week.
func (f *forum) topPosts(r *http.Request, user string) (any, error) {
	top, err := f.likes.Top(r.Context(), "post", 7, paging.Request{Size: 10})
	posts := []entry{}
	for _, ranked := range top.Records {
		if post, err := f.find("post", ranked.Item); err == nil { // a deleted post can rank for a moment longer
			posts = append(posts, post)
		}
	}
	return posts, errors.Join(err, f.showLikes(r.Context(), "post", posts, user))
}

// deleteLikes removes the likes of a post and of its comments. The points that they earned stay.
func (f *forum) deleteLikes(ctx context.Context, post entry) error {
	err := f.likes.DeleteItem(ctx, "post", post.ID)
	for _, comment := range f.commentsOn(post.ID) {
		err = errors.Join(err, f.likes.DeleteItem(ctx, "comment", comment.ID))
	}
	return err
}
