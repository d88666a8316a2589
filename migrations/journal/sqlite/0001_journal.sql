-- +goose Up
-- Embedded mode's log. A row holds the changes up to seq, one on each line.
CREATE TABLE thumb_journal (
    seq     INTEGER PRIMARY KEY,
    epoch   TEXT    NOT NULL,
    size    INTEGER NOT NULL,
    written INTEGER NOT NULL,
    changes TEXT    NOT NULL
);

-- The log's one epoch, its end, and where the checkpoint was last seen. The log is
-- closed while it names a successor. A new generation empties the read caches.
CREATE TABLE thumb_journal_head (
    epoch      TEXT    NOT NULL,
    seq        INTEGER NOT NULL,
    drained    INTEGER NOT NULL,
    successor  TEXT    NOT NULL,
    generation INTEGER NOT NULL
);
INSERT INTO thumb_journal_head VALUES ('none', 0, 0, 'none', 0);
