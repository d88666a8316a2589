-- +goose Up
CREATE TABLE thumb_members (
    user_id INTEGER PRIMARY KEY,
    kind    TEXT NOT NULL,
    digest  BLOB NOT NULL,
    name    BLOB NOT NULL,
    UNIQUE (digest, kind)
);

CREATE TABLE thumb_item_totals (
    kind      TEXT    NOT NULL,
    item_id   TEXT    NOT NULL,
    thumb_num INTEGER NOT NULL,
    PRIMARY KEY (kind, item_id)
) WITHOUT ROWID;
CREATE INDEX thumb_item_totals_by_count ON thumb_item_totals (kind, thumb_num, item_id);

CREATE TABLE thumb_purges (
    user_id INTEGER NOT NULL,
    note_id TEXT    NOT NULL,
    up_to   INTEGER NOT NULL,
    PRIMARY KEY (user_id, note_id)
) WITHOUT ROWID;

CREATE TABLE thumb_events (
    part    INTEGER NOT NULL,
    seq     INTEGER NOT NULL,
    size    INTEGER NOT NULL,
    written INTEGER NOT NULL,
    changes TEXT    NOT NULL,
    PRIMARY KEY (part, seq)
);

CREATE TABLE thumb_event_heads (
    part     INTEGER PRIMARY KEY,
    seq      INTEGER NOT NULL,
    pruned   INTEGER NOT NULL,
    checksum INTEGER NOT NULL
);
