-- +goose Up
CREATE TABLE IF NOT EXISTS users (
    id        BIGINT         NOT NULL PRIMARY KEY,
    login     VARCHAR(64)    NOT NULL,
    login_key VARBINARY(256) NOT NULL,
    name      VARCHAR(64)    NOT NULL,
    is_admin  BOOLEAN        NOT NULL,
    hash      VARCHAR(255)   NOT NULL,
    UNIQUE KEY users_by_login (login_key)
) ENGINE = InnoDB CHARACTER SET utf8mb4 COLLATE utf8mb4_bin;

CREATE TABLE IF NOT EXISTS sessions (
    digest  BINARY(32) NOT NULL PRIMARY KEY,
    user_id BIGINT     NOT NULL,
    expires BIGINT     NOT NULL,
    KEY sessions_by_user (user_id),
    KEY sessions_by_expiry (expires)
) ENGINE = InnoDB;

CREATE TABLE IF NOT EXISTS notes (
    id           VARCHAR(64) CHARACTER SET ascii COLLATE ascii_bin NOT NULL PRIMARY KEY,
    user_id      BIGINT       NOT NULL,
    title        VARCHAR(200) NOT NULL,
    introduction VARCHAR(200) NOT NULL,
    is_public    BOOLEAN      NOT NULL,
    created      BIGINT       NOT NULL,
    updated      BIGINT       NOT NULL,
    KEY notes_by_time (is_public, created, id),
    KEY notes_by_user (user_id, is_public, created, id)
) ENGINE = InnoDB CHARACTER SET utf8mb4 COLLATE utf8mb4_bin;

-- caseless is the title and the text in the form that a search compares.
CREATE TABLE IF NOT EXISTS note_texts (
    note_id  VARCHAR(64) CHARACTER SET ascii COLLATE ascii_bin NOT NULL PRIMARY KEY,
    body     MEDIUMTEXT NOT NULL,
    caseless MEDIUMBLOB NOT NULL
) ENGINE = InnoDB CHARACTER SET utf8mb4 COLLATE utf8mb4_bin;

-- The one row that every write locks.
CREATE TABLE IF NOT EXISTS notebook (
    id           INT    NOT NULL PRIMARY KEY,
    revision     BIGINT NOT NULL,
    last_user    BIGINT NOT NULL,
    public_notes BIGINT NOT NULL
) ENGINE = InnoDB;
INSERT IGNORE INTO notebook VALUES (1, 0, 0, 0);

-- What each recent write changed, for the caches of other instances.
CREATE TABLE IF NOT EXISTS notebook_changes (
    revision BIGINT      NOT NULL PRIMARY KEY,
    user_id  BIGINT      NOT NULL,
    note_id  VARCHAR(64) NOT NULL,
    digest   VARBINARY(32)
) ENGINE = InnoDB CHARACTER SET ascii COLLATE ascii_bin;
INSERT IGNORE INTO notebook_changes VALUES (0, 0, '', NULL);
