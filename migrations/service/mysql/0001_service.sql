-- +goose Up
-- Each outside user has an id for each kind. digest is the SHA-256 of name, which a deletion empties.
CREATE TABLE IF NOT EXISTS thumb_members (
    user_id BIGINT         NOT NULL PRIMARY KEY,
    kind    VARCHAR(16)    NOT NULL,
    digest  VARBINARY(32)  NOT NULL,
    name    VARBINARY(512) NOT NULL,
    UNIQUE KEY thumb_members_by_digest (digest, kind)
) ENGINE = InnoDB CHARACTER SET ascii COLLATE ascii_bin;

CREATE TABLE IF NOT EXISTS thumb_item_totals (
    kind      VARCHAR(16) NOT NULL,
    item_id   VARCHAR(64) NOT NULL,
    thumb_num BIGINT      NOT NULL,
    PRIMARY KEY (kind, item_id),
    KEY thumb_item_totals_by_count (kind, thumb_num, item_id)
) ENGINE = InnoDB CHARACTER SET ascii COLLATE ascii_bin;

-- A purge has a user_id of 0, or an empty note_id.
CREATE TABLE IF NOT EXISTS thumb_purges (
    user_id BIGINT      NOT NULL,
    note_id VARCHAR(64) NOT NULL,
    up_to   BIGINT      NOT NULL,
    PRIMARY KEY (user_id, note_id)
) ENGINE = InnoDB CHARACTER SET ascii COLLATE ascii_bin;

-- A row holds a partition's events up to seq, as lines of the log.
CREATE TABLE IF NOT EXISTS thumb_events (
    part    INT        NOT NULL,
    seq     BIGINT     NOT NULL,
    size    INT        NOT NULL,
    written BIGINT     NOT NULL,
    changes MEDIUMBLOB NOT NULL,
    PRIMARY KEY (part, seq)
) ENGINE = InnoDB;

-- A partition has the events after pruned, up to seq. checksum is of the last.
CREATE TABLE IF NOT EXISTS thumb_event_heads (
    part     INT    NOT NULL PRIMARY KEY,
    seq      BIGINT NOT NULL,
    pruned   BIGINT NOT NULL,
    checksum BIGINT NOT NULL
) ENGINE = InnoDB;
