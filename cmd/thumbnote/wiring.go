package main

import (
	"time"

	"go.uber.org/fx"
	"go.uber.org/zap"

	"github.com/thumbnote/thumbnote/adapters/notebook/cache"
	"github.com/thumbnote/thumbnote/adapters/notebook/gormstore"
	"github.com/thumbnote/thumbnote/adapters/notebook/imaging"
	"github.com/thumbnote/thumbnote/adapters/notebook/markdown"
	"github.com/thumbnote/thumbnote/adapters/notebook/passwords"
	"github.com/thumbnote/thumbnote/adapters/platform/ratelimit"
	"github.com/thumbnote/thumbnote/adapters/thumbsfx"
	"github.com/thumbnote/thumbnote/application/notebook"
	"github.com/thumbnote/thumbnote/application/thumbs"
	"github.com/thumbnote/thumbnote/config"
	"github.com/thumbnote/thumbnote/domain/note"
)

func thumbsSettings(c config.Config) thumbsfx.Settings {
	return thumbsfx.Settings{
		Data: c.Data, MySQL: c.MySQL, Redis: c.Redis, RedisTopology: c.RedisTopology, TrustRedis: c.TrustRedis,
		DrainEvery: orNever(c.DrainEvery), PersistCron: c.PersistCron, MaxBacklog: orZero(c.MaxBacklog), CacheIdle: orZero(c.CacheIdle),
		AllowedOrigins: c.AllowedOrigins, NoRateLimits: !c.RateLimits, KeepEvents: orNever(c.KeepEvents),
	}
}

// orNever is orZero for a setting that 0 turns off.
func orNever(setting *time.Duration) time.Duration {
	if setting != nil && *setting == 0 {
		return thumbsfx.Never
	}
	return orZero(setting)
}

// orZero leaves a setting that was not given to the module's default.
func orZero[T any](setting *T) (value T) {
	if setting != nil {
		return *setting
	}
	return value
}

func notebookPolicy(c config.Config) notebook.Policy {
	return notebook.Policy{OpenRegistration: c.Registration, Quota: note.Quota(c.NoteQuota), NoLimits: !c.RateLimits}
}

func newRateLimiter(rate notebook.Rate) notebook.RateLimiter {
	return ratelimit.New[notebook.Subject](true, rate.Times, rate.Per)
}

// notebookModule is the thumbs module's host: accounts and notes, kept in the module's database.
var notebookModule = fx.Module("notebook",
	fx.Supply(notebook.NewRateLimiter(newRateLimiter), notebook.PictureCleaner(imaging.Clean)),
	fx.Provide(
		newNotebookStore,
		func(s *gormstore.Store) (notebook.AccountStore, notebook.SessionStore, *cache.Cache) {
			return s.Accounts, s.Sessions, s.Cache
		},
		func(s *gormstore.Store) (notebook.NoteStore, notebook.SummaryStore, notebook.SearchStore, notebook.PictureStore) {
			return s.Notes, s.Summaries, s.Search, s.Pictures
		},
		fx.Annotate(passwords.New, fx.As(new(notebook.Hasher))),
		fx.Annotate(notebook.NewHost, fx.As(new(thumbs.Host))),
		notebookPolicy,
		notebook.NewAccounts,
		notebook.NewNotes,
		notebook.NewSearch,
		notebook.NewPictures,
		notebook.NewArchives,
		notebook.NewModeration,
	),
	fx.Invoke(func(*gormstore.Store) {}), // so that every command migrates the notebook's tables
)

func newNotebookStore(stores *thumbsfx.Stores, log *zap.Logger) *gormstore.Store {
	if bulletin, has := stores.Bulletin(); has {
		return gormstore.New(stores.DB, bulletin, markdown.Read, log)
	}
	return gormstore.New(stores.DB, nil, markdown.Read, log)
}
