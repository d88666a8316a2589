-- +goose Up
-- total counts the folder's active filings.
CREATE TABLE IF NOT EXISTS thumb_folders (
    user_id   BIGINT      NOT NULL,
    folder_id VARCHAR(64) NOT NULL,
    name      VARCHAR(64) CHARACTER SET utf8mb4 COLLATE utf8mb4_bin NOT NULL,
    total     BIGINT      NOT NULL,
    PRIMARY KEY (user_id, folder_id)
) ENGINE = InnoDB CHARACTER SET ascii COLLATE ascii_bin;

-- inactive_since is 0 while thumbs has a row for the same pair and time.
CREATE TABLE IF NOT EXISTS thumb_filings (
    user_id        BIGINT      NOT NULL,
    note_id        VARCHAR(64) NOT NULL,
    folder_id      VARCHAR(64) NOT NULL,
    thumbed_at     DATETIME(6) NOT NULL,
    inactive_since BIGINT      NOT NULL,
    PRIMARY KEY (user_id, note_id, folder_id, thumbed_at),
    KEY thumb_filings_by_folder (folder_id, inactive_since, thumbed_at, note_id)
) ENGINE = InnoDB CHARACTER SET ascii COLLATE ascii_bin;

CREATE TABLE IF NOT EXISTS thumb_secrets (
    name   VARCHAR(32) NOT NULL PRIMARY KEY,
    secret VARCHAR(64) NOT NULL
) ENGINE = InnoDB CHARACTER SET ascii COLLATE ascii_bin;

-- MySQL cannot add a column "if not exists", so each change is prepared only if it is still due.

-- A notification is unread only with a thumb from since or later, and is left out until it is updated after dismissed.
SET @change = IF(EXISTS (SELECT 1 FROM information_schema.columns
    WHERE table_schema = DATABASE() AND table_name = 'thumb_notifications' AND column_name = 'since'), 'DO 0', 'ALTER TABLE thumb_notifications
    ADD since     DATETIME(6) NOT NULL DEFAULT ''1970-01-01 00:00:00'',
    ADD dismissed BIGINT      NOT NULL DEFAULT 0');
PREPARE change_once FROM @change;
EXECUTE change_once;

SET @change = IF(EXISTS (SELECT 1 FROM information_schema.statistics
    WHERE table_schema = DATABASE() AND index_name = 'thumb_days_by_note'), 'DO 0', 'ALTER TABLE thumb_days
    ADD KEY thumb_days_by_note (note_id, day)');
PREPARE change_once FROM @change;
EXECUTE change_once;
