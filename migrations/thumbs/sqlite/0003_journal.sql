-- +goose Up
-- A server that knows no journal would move the checkpoint past changes that it never applied.
-- Each of its writes needs this table's old name, so the new one stops it.
ALTER TABLE thumb_totals RENAME TO thumb_user_totals;
