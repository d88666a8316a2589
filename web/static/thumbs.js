// Makes the thumb buttons answer at once, and keeps their counts fresh.
// Without this script, or signed out, the buttons send their form.

const REFRESH_EVERY = 10_000;
const PATIENCE = 8_000;

const form = document.getElementById("thumbs");
const toast = document.getElementById("toast");
const total = document.getElementById("total");

async function call(path, options) {
  let reply;
  try {
    const response = await fetch(path, { ...options, signal: AbortSignal.timeout(PATIENCE) });
    reply = await response.json();
  } catch {
    throw new Error(form.dataset.offline);
  }
  if (reply.code !== 0) throw new Error(reply.message);
  return reply;
}

// With keepalive, a click is saved even if the reader leaves at once.
const set = (noteId, hasThumb) =>
  call("/api/note/thumb", {
    method: "PUT",
    keepalive: true,
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify({ noteId, hasThumb }),
  });

let toastTimer;

function say(message, failed = false) {
  toast.textContent = failed ? form.dataset.failed + message : message;
  toast.classList.toggle("bad", failed);
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => (toast.textContent = ""), failed ? 10_000 : 2_500);
}

function addToTotal(change) {
  if (total) total.textContent = Number(total.textContent) + change;
}

// A button shows what the server last said, with the reader's wish laid over it.
class Thumb {
  wish = null; // while a call is under way
  turn = 0; // moves as calls begin and end, so that a refresh can tell that it is stale

  constructor(button) {
    this.button = button;
    this.count = button.querySelector(".count");
    this.known = { hasThumb: this.pressed, thumbNum: Number(this.count.textContent) };
  }

  get pressed() {
    return this.button.getAttribute("aria-pressed") === "true";
  }

  show() {
    const on = this.wish ?? this.known.hasThumb;
    addToTotal(on - this.pressed);
    this.button.setAttribute("aria-pressed", on);
    this.button.name = on ? "off" : "on";
    this.count.textContent = this.known.thumbNum + on - this.known.hasThumb;
  }

  // One call at a time, so that the last click is the last to take effect.
  async want(on) {
    const busy = this.wish !== null;
    this.wish = on;
    this.show();
    if (busy) return;
    this.turn++;
    try {
      let reply, sent;
      while (sent !== this.wish) {
        sent = this.wish;
        reply = await set(this.button.value, sent);
        this.known = reply.data;
      }
      say(reply.message);
    } catch (failure) {
      say(failure.message, true);
    }
    this.turn++;
    this.wish = null;
    this.show();
  }
}

const thumbs = new Map([...document.querySelectorAll(".thumb")].map((button) => [button.value, new Thumb(button)]));

async function removePlaceholder(button) {
  const row = button.closest("li");
  (row.nextElementSibling ?? row.previousElementSibling)?.querySelector("a, button").focus({ preventScroll: true });
  row.hidden = true;
  addToTotal(-1);
  try {
    say((await set(button.value, false)).message);
    const list = row.parentElement;
    row.remove();
    if (!list.children.length) location.reload();
  } catch (failure) {
    row.hidden = false;
    addToTotal(+1);
    say(failure.message, true);
  }
}

form.addEventListener("submit", (event) => {
  const button = event.submitter;
  const thumb = thumbs.get(button.value);
  if (!("signedIn" in form.dataset)) return;
  if (thumb) {
    event.preventDefault();
    thumb.want(button.name === "on");
    thumb.button.focus({ preventScroll: true }); // an undo button is gone once pressed
  } else if (button.name === "remove") {
    event.preventDefault();
    removePlaceholder(button);
  }
});

async function refresh() {
  if (document.hidden || !thumbs.size) return;
  const turns = new Map([...thumbs].map(([id, thumb]) => [id, thumb.turn]));
  // A failure leaves the counts as they are until the next time.
  const reply = await call("/api/note/thumb/status?noteIds=" + [...thumbs.keys()]).catch(() => null);
  for (const state of reply?.data ?? []) {
    const thumb = thumbs.get(state.noteId);
    if (thumb.wish === null && thumb.turn === turns.get(state.noteId)) {
      thumb.known = state;
      thumb.show();
    }
  }
}

setInterval(refresh, REFRESH_EVERY);
document.addEventListener("visibilitychange", refresh);
