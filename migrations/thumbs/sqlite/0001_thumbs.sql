-- +goose Up
CREATE TABLE thumbs (
    user_id    INTEGER NOT NULL,
    note_id    TEXT    NOT NULL,
    thumbed_at INTEGER NOT NULL,
    PRIMARY KEY (user_id, note_id)
) WITHOUT ROWID;
CREATE INDEX thumbs_by_user ON thumbs (user_id, thumbed_at, note_id);
CREATE INDEX thumbs_by_note ON thumbs (note_id, thumbed_at, user_id);

CREATE TABLE thumb_counts (
    note_id   TEXT    NOT NULL,
    part      INTEGER NOT NULL DEFAULT 0,
    thumb_num INTEGER NOT NULL,
    PRIMARY KEY (note_id, part)
) WITHOUT ROWID;

-- The size of each history. MySQL needs none, since Redis knows it.
CREATE TABLE thumb_totals (
    user_id   INTEGER NOT NULL,
    part      INTEGER NOT NULL DEFAULT 0,
    thumb_num INTEGER NOT NULL,
    PRIMARY KEY (user_id, part)
) WITHOUT ROWID;

CREATE TABLE thumb_days (
    day       INTEGER NOT NULL,
    note_id   TEXT    NOT NULL,
    thumb_num INTEGER NOT NULL,
    PRIMARY KEY (day, note_id)
) WITHOUT ROWID;

CREATE TABLE thumb_undone (
    user_id INTEGER NOT NULL,
    note_id TEXT    NOT NULL,
    PRIMARY KEY (user_id, note_id)
) WITHOUT ROWID;

CREATE TABLE thumb_notifications (
    user_id INTEGER NOT NULL,
    note_id TEXT    NOT NULL,
    unread  INTEGER NOT NULL,
    updated INTEGER NOT NULL,
    PRIMARY KEY (user_id, note_id)
) WITHOUT ROWID;
CREATE INDEX thumb_notifications_unread ON thumb_notifications (user_id) WHERE unread = 1;

CREATE TABLE thumb_checkpoints (
    parts       INTEGER NOT NULL,
    part        INTEGER NOT NULL,
    epoch       TEXT    NOT NULL,
    seq         INTEGER NOT NULL,
    prior_epoch TEXT    NOT NULL,
    prior_seq   INTEGER NOT NULL,
    PRIMARY KEY (parts, part)
) WITHOUT ROWID;
INSERT INTO thumb_checkpoints VALUES (1, 0, '', 0, '', 0);

CREATE TABLE thumb_departures (
    user_id    INTEGER PRIMARY KEY,
    departed   INTEGER NOT NULL,
    next_sweep INTEGER NOT NULL
);
CREATE INDEX thumb_departures_due ON thumb_departures (next_sweep);

CREATE TABLE thumb_reports (
    id       INTEGER PRIMARY KEY,
    started  INTEGER NOT NULL,
    finished INTEGER NOT NULL,
    drained  INTEGER NOT NULL,
    repaired INTEGER NOT NULL
);
