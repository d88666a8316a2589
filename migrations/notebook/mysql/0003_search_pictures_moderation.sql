-- +goose Up
-- MySQL cannot add a column "if not exists", so each change is prepared only if it is still due.

-- login_form is the same for logins that look the same. The program fills in those that are NULL.
SET @change = IF(EXISTS (SELECT 1 FROM information_schema.columns
    WHERE table_schema = DATABASE() AND table_name = 'users' AND column_name = 'login_form'), 'DO 0', 'ALTER TABLE users
    ADD login_form   VARBINARY(256),
    ADD is_suspended BOOLEAN NOT NULL DEFAULT FALSE');
PREPARE change_once FROM @change;
EXECUTE change_once;
UPDATE users SET login_form = login_key WHERE LENGTH(login) = CHAR_LENGTH(login);
SET @change = IF(EXISTS (SELECT 1 FROM information_schema.statistics
    WHERE table_schema = DATABASE() AND index_name = 'users_by_form'), 'DO 0', 'ALTER TABLE users
    ADD KEY users_by_form (login_form),
    ADD KEY users_suspended (is_suspended)');
PREPARE change_once FROM @change;
EXECUTE change_once;

-- is_shared is the author's choice, and is_public whether others see the note.
-- search_block is where the note is indexed. The program indexes those that have none.
SET @change = IF(EXISTS (SELECT 1 FROM information_schema.columns
    WHERE table_schema = DATABASE() AND table_name = 'notes' AND column_name = 'search_block'), 'DO 0', 'ALTER TABLE notes
    ADD excerpt      VARCHAR(200) NOT NULL DEFAULT '''',
    ADD is_shared    BOOLEAN      NOT NULL DEFAULT FALSE,
    ADD is_hidden    BOOLEAN      NOT NULL DEFAULT FALSE,
    ADD search_block INT,
    ADD KEY notes_by_block (search_block),
    ADD KEY notes_hidden (is_hidden)');
PREPARE change_once FROM @change;
EXECUTE change_once;
UPDATE notes SET is_shared = is_shared OR is_public, search_block = NULL;

-- What a reader sees of a note, from which a search cuts its snippets.
CREATE TABLE IF NOT EXISTS note_words (
    note_id VARCHAR(64) CHARACTER SET ascii COLLATE ascii_bin NOT NULL PRIMARY KEY,
    words   MEDIUMTEXT NOT NULL
) ENGINE = InnoDB CHARACTER SET utf8mb4 COLLATE utf8mb4_bin;

CREATE TABLE IF NOT EXISTS note_tags (
    note_id VARCHAR(64) CHARACTER SET ascii COLLATE ascii_bin NOT NULL,
    place   INT         NOT NULL,
    user_id BIGINT      NOT NULL,
    tag     VARCHAR(64) NOT NULL,
    PRIMARY KEY (note_id, place),
    KEY note_tags_by_user (user_id, tag)
) ENGINE = InnoDB CHARACTER SET utf8mb4 COLLATE utf8mb4_bin;

-- The inverted index, in the format of package search. A shard's id is its block times 1,000, plus its number.
CREATE TABLE IF NOT EXISTS search_blocks (
    block   INT        NOT NULL PRIMARY KEY,
    is_full BOOLEAN    NOT NULL,
    newest  BIGINT     NOT NULL,
    entries MEDIUMBLOB NOT NULL,
    KEY search_blocks_with_room (is_full, block, newest)
) ENGINE = InnoDB;

CREATE TABLE IF NOT EXISTS search_shards (
    id       BIGINT     NOT NULL PRIMARY KEY,
    postings MEDIUMBLOB NOT NULL
) ENGINE = InnoDB;

-- unused_since is NULL while a note of the uploader's shows the picture.
CREATE TABLE IF NOT EXISTS pictures (
    id           CHAR(26)   NOT NULL PRIMARY KEY,
    user_id      BIGINT     NOT NULL,
    digest       BINARY(32) NOT NULL,
    format       VARCHAR(8) NOT NULL,
    size         BIGINT     NOT NULL,
    unused_since BIGINT,
    UNIQUE KEY pictures_by_user (user_id, digest),
    KEY pictures_unused (unused_since)
) ENGINE = InnoDB CHARACTER SET ascii COLLATE ascii_bin;

-- A picture is kept in parts, each well within a server's largest packet.
CREATE TABLE IF NOT EXISTS picture_parts (
    picture_id CHAR(26)   NOT NULL,
    part       INT        NOT NULL,
    bytes      MEDIUMBLOB NOT NULL,
    PRIMARY KEY (picture_id, part)
) ENGINE = InnoDB CHARACTER SET ascii COLLATE ascii_bin;

-- Which of its author's own pictures each note shows.
CREATE TABLE IF NOT EXISTS note_pictures (
    note_id    VARCHAR(64) NOT NULL,
    picture_id CHAR(26)    NOT NULL,
    PRIMARY KEY (note_id, picture_id),
    KEY note_pictures_by_picture (picture_id)
) ENGINE = InnoDB CHARACTER SET ascii COLLATE ascii_bin;

-- A dump of an earlier release, restored over this one's database, leaves these tables behind.
DELETE FROM note_words;
DELETE FROM note_tags;
DELETE FROM note_pictures;
DELETE FROM search_blocks;
DELETE FROM search_shards;
UPDATE pictures SET unused_since = UNIX_TIMESTAMP() * 1000000;
