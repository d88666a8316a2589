// Listens for changes of the page's counts and of the unread badge.

import { make } from "./dom.js";
import { showSignedIn, user } from "./session.js";
import { pin } from "./toast.js";
import { takeTurns } from "./turns.js";
import { words } from "./words.js";

/** @typedef {{noteId: string, hasThumb: boolean, thumbNum: number}} State */

const FIRST_RETRY_MS = 1000;
const LAST_RETRY_MS = 16_000;
const MAX_NOTES = 100;
const MAX_UNREAD = 100;

/**
 * Keeps a stream open while it is this tab's turn.
 * @param {string[]} notes
 * @param {(state: State) => void} onState gets no state that may be stale
 * @returns {() => void} starts the stream anew, so that every later state is read after this moment
 */
export function listen(notes, onState) {
  const query = new URLSearchParams({ noteIds: notes.slice(0, MAX_NOTES).join(), userId: user ?? "" });
  /** @type {EventSource | undefined} */
  let source;
  let retryMs = FIRST_RETRY_MS;
  let timer = 0;
  let mayListen = false;

  function close() {
    clearTimeout(timer);
    source?.close();
  }

  function open() {
    close();
    if (!mayListen || (notes.length === 0 && !user)) return;
    let stale = false;
    const opened = (source = new EventSource(`/api/note/thumb/stream?${query}`));
    /**
     * @template T
     * @param {string} name
     * @param {(data: T) => void} handle
     */
    const on = (name, handle) =>
      opened.addEventListener(name, (event) => {
        handle(JSON.parse(event.data));
        if (name === "signedOut") return;
        retryMs = FIRST_RETRY_MS;
        showSignedIn(true);
      });
    on("stale", (/** @type {boolean} */ now) => {
      stale = now;
      showStale(stale);
    });
    on("state", (/** @type {State} */ state) => {
      showStale(stale);
      if (!stale) onState(state);
    });
    on("unread", showUnread);
    on("signedOut", () => showSignedIn(false)); // the retries find out if they sign in again
    // The browser's own retries end at the first reply that is an error.
    opened.addEventListener("error", () => {
      close();
      timer = setTimeout(open, retryMs * (0.5 + Math.random() / 2));
      retryMs = Math.min(2 * retryMs, LAST_RETRY_MS);
    });
  }

  takeTurns((now) => {
    mayListen = now;
    open();
  });
  return open;
}

/**
 * A notice that the server made stays, since the page's list may lack whole rows.
 * @param {boolean} stale
 */
function showStale(stale) {
  if (!stale) document.querySelector(".floating #stale")?.remove();
  else if (!document.getElementById("stale")) pin(make("p", { class: "notice", id: "stale", role: "status" }, words.stale));
}

/** @param {number} unread */
function showUnread(unread) {
  const bell = document.querySelector(".bell");
  if (!bell) return;
  for (const old of bell.querySelectorAll(".badge, .badge + *")) old.remove();
  const shown = unread < MAX_UNREAD ? String(unread) : `${MAX_UNREAD - 1}+`;
  if (unread > 0) bell.append(make("span", { class: "badge" }, shown), make("span", { class: "unseen" }, ` ${words.unread}`));
}
