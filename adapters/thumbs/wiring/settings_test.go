package wiring

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestZeroSettingsGetTheDefaults(t *testing.T) {
	want := Settings{RedisTopology: "single", DrainEvery: time.Second, PersistCron: "0 0 0/5 * * ?", MaxBacklog: 5_000_000, CacheIdle: time.Hour, KeepEvents: 7 * 24 * time.Hour}
	assert.Equal(t, want, Settings{}.withDefaults())
}

func TestAnyNegativeIntervalTurnsTheDrainOff(t *testing.T) {
	assert.Equal(t, Never, Settings{DrainEvery: -time.Second}.withDefaults().DrainEvery)
}
