// Package config reads the settings from the environment, once.
package config

import (
	"errors"
	"fmt"
	"math"
	"net"
	"reflect"
	"strconv"
	"strings"
	"time"

	"github.com/caarlos0/env/v11"
	"github.com/dustin/go-humanize"
	"go.uber.org/zap/zapcore"
)

const prefix = "THUMBNOTE_"

// Config holds every setting. The stores check their own addresses as they open,
// and the thumbs module has the defaults of those that are empty or nil here.
type Config struct {
	Addr           string         `env:"ADDR"            envDefault:"127.0.0.1:7529"`
	MetricsAddr    string         `env:"METRICS_ADDR"`
	Data           string         `env:"DATA"            envDefault:"./data"`
	MySQL          string         `env:"MYSQL"`
	Redis          string         `env:"REDIS"`
	RedisTopology  string         `env:"REDIS_TOPOLOGY"`
	TrustRedis     bool           `env:"TRUST_REDIS"`
	DrainEvery     *time.Duration `env:"DRAIN_EVERY"`
	PersistCron    string         `env:"PERSIST_CRON"`
	MaxBacklog     *int64         `env:"MAX_BACKLOG"`
	CacheIdle      *time.Duration `env:"CACHE_IDLE"`
	RateLimits     bool           `env:"RATE_LIMITS"     envDefault:"true"`
	NoteQuota      ByteSize       `env:"NOTE_QUOTA"      envDefault:"250MB"`
	Registration   bool           `env:"REGISTRATION"    envDefault:"true"`
	TrustedProxies []string       `env:"TRUSTED_PROXIES"`
	AllowedOrigins []string       `env:"ALLOWED_ORIGINS"`
	ServiceKey     string         `env:"SERVICE_KEY"`
	KeepEvents     *time.Duration `env:"KEEP_EVENTS"`
	LogLevel       zapcore.Level  `env:"LOG_LEVEL"       envDefault:"info"`
}

// ByteSize is a positive number of bytes, written as 250MB, 1GiB or 5000.
type ByteSize int64

// UnmarshalText implements encoding.TextUnmarshaler.
func (b *ByteSize) UnmarshalText(text []byte) error {
	size, err := humanize.ParseBytes(string(text))
	if err == nil && (size < 1 || size > math.MaxInt64) {
		return strconv.ErrRange
	}
	*b = ByteSize(size)
	return err
}

// Read takes the settings from variables as os.Environ lists them. Its errors name the variable.
func Read(environ []string) (Config, error) {
	c, err := env.ParseAsWithOptions[Config](env.Options{Prefix: prefix, Environment: env.ToMap(environ)})
	if bad, ok := errors.AsType[env.ParseError](err); ok {
		return c, Blame(bad.Name, fmt.Errorf("must be %s", forms[strings.TrimPrefix(bad.Type.String(), "*")]))
	}
	for _, list := range [][]string{c.TrustedProxies, c.AllowedOrigins} {
		for i := range list {
			list[i] = strings.TrimSpace(list[i])
		}
	}
	return c, errors.Join(err,
		Blame("Addr", checkAddr(c.Addr)), Blame("MetricsAddr", checkAddr(c.MetricsAddr)),
		Blame("DrainEvery", atLeast(c.DrainEvery, 0)), Blame("KeepEvents", atLeast(c.KeepEvents, 0)),
		Blame("MaxBacklog", atLeast(c.MaxBacklog, 1)), Blame("CacheIdle", atLeast(c.CacheIdle, 1)))
}

var forms = map[string]string{
	"bool":            "true or false",
	"config.ByteSize": "a size above zero, such as 500MB or 2GB",
	"int64":           "a whole number",
	"time.Duration":   "a duration such as 1s or 500ms",
	"zapcore.Level":   "debug, info, warn or error",
}

// Blame puts the name of a field's variable before an error. It passes nil through.
func Blame(field string, err error) error {
	if err == nil {
		return nil
	}
	found, _ := reflect.TypeFor[Config]().FieldByName(field)
	return fmt.Errorf("%s%s: %w", prefix, found.Tag.Get("env"), err)
}

func checkAddr(addr string) error {
	_, port, _ := net.SplitHostPort(addr)
	if _, err := strconv.ParseUint(port, 10, 16); err != nil && addr != "" {
		return errors.New("must be a host and a port, such as 127.0.0.1:7529")
	}
	return nil
}

func atLeast[N ~int64](n *N, least N) error {
	if n != nil && *n < least {
		return fmt.Errorf("must be at least %v", least)
	}
	return nil
}
