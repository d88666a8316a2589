// Package httpserver is the app's HTTP server: its limits, its router, and what
// it logs and measures of each request.
package httpserver

import (
	"context"
	"errors"
	"net"
	"net/http"
	"time"

	"github.com/rs/cors"
	"go.uber.org/zap"

	"github.com/thumbnote/thumbnote/adapters/httpapi"
)

// Server serves one handler on one address.
type Server struct {
	http     *http.Server
	listener net.Listener
	log      *zap.Logger
}

// New prepares a server whose API the pages of the given origins may call.
func New(handler http.Handler, origins []string, log *zap.Logger) *Server {
	if len(origins) > 0 {
		handler = cors.New(cors.Options{
			AllowedOrigins: origins, AllowCredentials: true, MaxAge: 600,
			AllowedMethods: []string{http.MethodGet, http.MethodPost, http.MethodPut},
			AllowedHeaders: []string{"Authorization", "Content-Type"},
			ExposedHeaders: []string{"Retry-After", requestIDHeader, httpapi.StaleHeader},
		}).Handler(handler)
	}
	return &Server{log: log, http: &http.Server{
		Handler:           handler,
		ReadHeaderTimeout: 10 * time.Second,
		ReadTimeout:       30 * time.Second,
		WriteTimeout:      time.Minute,
		IdleTimeout:       2 * time.Minute,
		MaxHeaderBytes:    64 << 10,
		ConnContext:       httpapi.ConnContext,
		ErrorLog:          zap.NewStdLog(log),
	}}
}

// Start listens, and serves in the background.
func (s *Server) Start(ctx context.Context, addr string) (err error) {
	if s.listener, err = new(net.ListenConfig).Listen(ctx, "tcp", addr); err != nil {
		return err
	}
	go func() {
		if err := s.http.Serve(httpapi.Listener{TCPListener: s.listener.(*net.TCPListener)}); !errors.Is(err, http.ErrServerClosed) {
			s.log.Error("the server stopped", zap.Error(err))
		}
	}()
	return nil
}

// URL is where a started server is found.
func (s *Server) URL() string { return "http://" + s.listener.Addr().String() }

// Stop finishes the requests under way, and cuts off those that take too long.
func (s *Server) Stop(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	if s.http.Shutdown(ctx) != nil {
		return s.http.Close()
	}
	return nil
}
