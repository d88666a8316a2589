-- +goose Up
CREATE TABLE IF NOT EXISTS thumbs (
    user_id    BIGINT      NOT NULL,
    note_id    VARCHAR(64) NOT NULL,
    thumbed_at DATETIME(6) NOT NULL,
    PRIMARY KEY (user_id, note_id),
    KEY thumbs_by_user (user_id, thumbed_at, note_id),
    KEY thumbs_by_note (note_id, thumbed_at, user_id)
) ENGINE = InnoDB CHARACTER SET ascii COLLATE ascii_bin;

-- A note's count is the sum over its partitions.
CREATE TABLE IF NOT EXISTS thumb_counts (
    note_id   VARCHAR(64) NOT NULL,
    part      INT         NOT NULL DEFAULT 0,
    thumb_num BIGINT      NOT NULL,
    PRIMARY KEY (note_id, part)
) ENGINE = InnoDB CHARACTER SET ascii COLLATE ascii_bin;

-- Standing thumbs by the day, counted from 1970, on which they were given.
CREATE TABLE IF NOT EXISTS thumb_days (
    day       INT         NOT NULL,
    note_id   VARCHAR(64) NOT NULL,
    thumb_num BIGINT      NOT NULL,
    PRIMARY KEY (day, note_id)
) ENGINE = InnoDB CHARACTER SET ascii COLLATE ascii_bin;

-- Pairs that have had a thumb before, and so notify nobody again.
CREATE TABLE IF NOT EXISTS thumb_undone (
    user_id BIGINT      NOT NULL,
    note_id VARCHAR(64) NOT NULL,
    PRIMARY KEY (user_id, note_id)
) ENGINE = InnoDB CHARACTER SET ascii COLLATE ascii_bin;

CREATE TABLE IF NOT EXISTS thumb_notifications (
    user_id BIGINT      NOT NULL,
    note_id VARCHAR(64) NOT NULL,
    unread  TINYINT     NOT NULL,
    updated BIGINT      NOT NULL,
    PRIMARY KEY (user_id, note_id),
    KEY thumb_notifications_unread (user_id, unread)
) ENGINE = InnoDB CHARACTER SET ascii COLLATE ascii_bin;

CREATE TABLE IF NOT EXISTS thumb_checkpoints (
    parts       INT         NOT NULL,
    part        INT         NOT NULL,
    epoch       VARCHAR(32) NOT NULL,
    seq         BIGINT      NOT NULL,
    prior_epoch VARCHAR(32) NOT NULL,
    prior_seq   BIGINT      NOT NULL,
    PRIMARY KEY (parts, part)
) ENGINE = InnoDB CHARACTER SET ascii COLLATE ascii_bin;

CREATE TABLE IF NOT EXISTS thumb_departures (
    user_id    BIGINT NOT NULL PRIMARY KEY,
    departed   BIGINT NOT NULL,
    next_sweep BIGINT NOT NULL,
    KEY thumb_departures_due (next_sweep)
) ENGINE = InnoDB;

CREATE TABLE IF NOT EXISTS thumb_reports (
    id       INT    NOT NULL PRIMARY KEY,
    started  BIGINT NOT NULL,
    finished BIGINT NOT NULL,
    drained  BIGINT NOT NULL,
    repaired BIGINT NOT NULL
) ENGINE = InnoDB;
