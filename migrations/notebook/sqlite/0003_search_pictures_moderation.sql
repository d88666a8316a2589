-- +goose Up
-- The MySQL twin of this file says what each table and column holds.
ALTER TABLE users ADD login_form BLOB;
ALTER TABLE users ADD is_suspended INTEGER NOT NULL DEFAULT 0;
UPDATE users SET login_form = login_key WHERE OCTET_LENGTH(login) = LENGTH(login);
CREATE INDEX users_by_form ON users (login_form);
CREATE INDEX users_suspended ON users (is_suspended) WHERE is_suspended = TRUE;

ALTER TABLE notes ADD excerpt TEXT NOT NULL DEFAULT '';
ALTER TABLE notes ADD is_shared INTEGER NOT NULL DEFAULT 0;
ALTER TABLE notes ADD is_hidden INTEGER NOT NULL DEFAULT 0;
ALTER TABLE notes ADD search_block INTEGER;
UPDATE notes SET is_shared = is_public;
CREATE INDEX notes_by_block ON notes (search_block) WHERE search_block IS NULL;
CREATE INDEX notes_hidden ON notes (is_hidden) WHERE is_hidden = TRUE;

CREATE TABLE note_words (
    note_id TEXT PRIMARY KEY,
    words   TEXT NOT NULL
);

CREATE TABLE note_tags (
    note_id TEXT    NOT NULL,
    place   INTEGER NOT NULL,
    user_id INTEGER NOT NULL,
    tag     TEXT    NOT NULL,
    PRIMARY KEY (note_id, place)
) WITHOUT ROWID;
CREATE INDEX note_tags_by_user ON note_tags (user_id, tag);

CREATE TABLE search_blocks (
    block   INTEGER PRIMARY KEY,
    is_full INTEGER NOT NULL,
    newest  INTEGER NOT NULL,
    entries BLOB    NOT NULL
);
CREATE INDEX search_blocks_with_room ON search_blocks (is_full, block, newest);

CREATE TABLE search_shards (
    id       INTEGER PRIMARY KEY,
    postings BLOB NOT NULL
);

CREATE TABLE pictures (
    id           TEXT PRIMARY KEY,
    user_id      INTEGER NOT NULL,
    digest       BLOB    NOT NULL,
    format       TEXT    NOT NULL,
    size         INTEGER NOT NULL,
    unused_since INTEGER
) WITHOUT ROWID;
CREATE UNIQUE INDEX pictures_by_user ON pictures (user_id, digest);
CREATE INDEX pictures_unused ON pictures (unused_since);

CREATE TABLE picture_parts (
    picture_id TEXT    NOT NULL,
    part       INTEGER NOT NULL,
    bytes      BLOB    NOT NULL,
    PRIMARY KEY (picture_id, part)
);

CREATE TABLE note_pictures (
    note_id    TEXT NOT NULL,
    picture_id TEXT NOT NULL,
    PRIMARY KEY (note_id, picture_id)
) WITHOUT ROWID;
CREATE INDEX note_pictures_by_picture ON note_pictures (picture_id);
