-- +goose Up
CREATE TABLE thumb_folders (
    user_id   INTEGER NOT NULL,
    folder_id TEXT    NOT NULL,
    name      TEXT    NOT NULL,
    total     INTEGER NOT NULL,
    PRIMARY KEY (user_id, folder_id)
) WITHOUT ROWID;

CREATE TABLE thumb_filings (
    user_id        INTEGER NOT NULL,
    note_id        TEXT    NOT NULL,
    folder_id      TEXT    NOT NULL,
    thumbed_at     INTEGER NOT NULL,
    inactive_since INTEGER NOT NULL,
    PRIMARY KEY (user_id, note_id, folder_id, thumbed_at)
) WITHOUT ROWID;
CREATE INDEX thumb_filings_by_folder ON thumb_filings (folder_id, inactive_since, thumbed_at, note_id);

CREATE TABLE thumb_secrets (
    name   TEXT PRIMARY KEY,
    secret TEXT NOT NULL
) WITHOUT ROWID;

ALTER TABLE thumb_notifications ADD since INTEGER NOT NULL DEFAULT 0;
ALTER TABLE thumb_notifications ADD dismissed INTEGER NOT NULL DEFAULT 0;

CREATE INDEX thumb_days_by_note ON thumb_days (note_id, day);
