// Forum shows thumbs in a Go app on net/http, with posts, comments and UUID users.
// All that it needs for likes is in likes.go. README.md has calls to try.
package main

import (
	"context"
	"flag"
	"log"
	"net/http"
	"os"
	"os/signal"
	"syscall"

	"github.com/thumbnote/thumbnote/adapters/standalone"
)

func main() {
	addr := flag.String("addr", "127.0.0.1:8080", "address to listen on")
	flag.Parse()
	if err := serve(*addr); err != nil {
		log.Fatal(err)
	}
}

func serve(addr string) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	data, err := os.MkdirTemp("", "forum") // the posts are in memory, so their likes need not last either
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(data) }()
	likes, err := standalone.Open(ctx, standalone.Settings{Data: data})
	if err != nil {
		return err
	}
	defer func() { _ = likes.Close() }()

	server := &http.Server{Addr: addr, Handler: newForum(likes)}
	context.AfterFunc(ctx, func() { _ = server.Close() })
	log.Print("serving http://", addr)
	if err := server.ListenAndServe(); ctx.Err() == nil {
		return err
	}
	return nil
}
