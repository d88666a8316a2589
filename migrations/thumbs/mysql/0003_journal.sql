-- +goose Up
-- Stretches of a log that is not durable, until they are drained. A row holds the
-- changes up to seq, one on each line. Rows that several instances wrote may overlap.
CREATE TABLE IF NOT EXISTS thumb_journal (
    epoch   VARCHAR(32) NOT NULL,
    seq     BIGINT      NOT NULL,
    size    INT         NOT NULL,
    changes MEDIUMBLOB  NOT NULL,
    PRIMARY KEY (epoch, seq, size)
) ENGINE = InnoDB CHARACTER SET ascii COLLATE ascii_bin;

-- The journal's fence: the epochs in which it takes rows. A drain keeps its checkpoint's
-- row locked, so an insert checks this one.
CREATE TABLE IF NOT EXISTS thumb_journal_epochs (
    epoch VARCHAR(32) NOT NULL PRIMARY KEY
) ENGINE = InnoDB CHARACTER SET ascii COLLATE ascii_bin;
