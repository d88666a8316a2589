-- +goose Up
CREATE TABLE users (
    id        INTEGER PRIMARY KEY,
    login     TEXT    NOT NULL,
    login_key BLOB    NOT NULL UNIQUE,
    name      TEXT    NOT NULL,
    is_admin  INTEGER NOT NULL,
    hash      TEXT    NOT NULL
);

CREATE TABLE sessions (
    digest  BLOB PRIMARY KEY,
    user_id INTEGER NOT NULL,
    expires INTEGER NOT NULL
) WITHOUT ROWID;
CREATE INDEX sessions_by_user ON sessions (user_id);
CREATE INDEX sessions_by_expiry ON sessions (expires);

CREATE TABLE notes (
    id           TEXT PRIMARY KEY,
    user_id      INTEGER NOT NULL,
    title        TEXT    NOT NULL,
    introduction TEXT    NOT NULL,
    is_public    INTEGER NOT NULL,
    created      INTEGER NOT NULL,
    updated      INTEGER NOT NULL
) WITHOUT ROWID;
CREATE INDEX notes_by_time ON notes (is_public, created, id);
CREATE INDEX notes_by_user ON notes (user_id, is_public, created, id);

CREATE TABLE note_texts (
    note_id  TEXT PRIMARY KEY,
    caseless BLOB NOT NULL,
    body     TEXT NOT NULL
);

CREATE TABLE notebook (
    id           INTEGER PRIMARY KEY,
    revision     INTEGER NOT NULL,
    last_user    INTEGER NOT NULL,
    public_notes INTEGER NOT NULL
);
INSERT INTO notebook VALUES (1, 0, 0, 0);

CREATE TABLE notebook_changes (
    revision INTEGER PRIMARY KEY,
    user_id  INTEGER NOT NULL,
    note_id  TEXT    NOT NULL,
    digest   BLOB
);
INSERT INTO notebook_changes VALUES (0, 0, '', NULL);
