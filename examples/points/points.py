"""Award a point for each like, exactly once, by following a service's events.

The user who likes gets the point. An unlike takes it back, so liking the same
item again and again earns nothing. README.md shows how to run this.
"""

import argparse
import json
import os
import sqlite3
import sys
import time
from http.client import HTTPException
from typing import TypedDict
from urllib.error import HTTPError
from urllib.parse import urlencode
from urllib.request import Request, urlopen

WAIT_SECONDS = 30

SCHEMA = """
CREATE TABLE IF NOT EXISTS points (user_id TEXT PRIMARY KEY, total INTEGER);
CREATE TABLE IF NOT EXISTS feed (id INTEGER PRIMARY KEY, cursor TEXT);
INSERT OR IGNORE INTO feed VALUES (1, '');
"""


class Event(TypedDict):
    userId: str
    hasThumb: bool


class Page(TypedDict):
    events: list[Event]
    nextCursor: str


def fetch(url: str, key: str, cursor: str) -> Page:
    """Read the events after a cursor, waiting out any outage."""
    query = urlencode({"cursor": cursor, "wait": WAIT_SECONDS})
    request = Request(
        f"{url.rstrip('/')}/v1/events?{query}",
        headers={"Authorization": f"Bearer {key}"},
    )
    while True:
        try:
            with urlopen(request, timeout=WAIT_SECONDS + 10) as reply:
                page: Page = json.load(reply)["data"]
                return page
        except (OSError, HTTPException) as error:
            # No retry mends a wrong key (401) or a lost cursor (409).
            if isinstance(error, HTTPError) and error.code < 500:
                sys.exit(f"{error}: {error.read().decode()}")
            print(f"trying again: {error}", file=sys.stderr)
            time.sleep(1)


def award(db: sqlite3.Connection, cursor: str, page: Page) -> None:
    """Store a page's points and its cursor: both, or after a crash neither."""
    with db:
        moved = db.execute(
            "UPDATE feed SET cursor = ? WHERE cursor = ?",
            (page["nextCursor"], cursor),
        )
        if moved.rowcount == 0:  # another copy of this program was first
            return
        db.executemany(
            "INSERT INTO points VALUES (?, ?) ON CONFLICT (user_id)"
            " DO UPDATE SET total = total + excluded.total",
            [(e["userId"], 1 if e["hasThumb"] else -1)
             for e in page["events"]],
        )
    for user in dict.fromkeys(event["userId"] for event in page["events"]):
        [(total,)] = db.execute(
            "SELECT total FROM points WHERE user_id = ?", (user,)
        )
        print(f"{user!r} has {total}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--url", default="http://127.0.0.1:7529")
    parser.add_argument("--db", default="points.db")
    args = parser.parse_args()
    key = os.environ.get("THUMBNOTE_SERVICE_KEY")
    if not key:
        sys.exit("set THUMBNOTE_SERVICE_KEY to the service's key")

    db = sqlite3.connect(args.db)
    db.executescript(SCHEMA)
    while True:
        [(cursor,)] = db.execute("SELECT cursor FROM feed")
        award(db, cursor, fetch(args.url, key, cursor))


if __name__ == "__main__":
    try:
        main()
    except KeyboardInterrupt:
        pass
