// Makes the thumb buttons answer at once, and keeps them current.
// Without this script, or signed out, the buttons send their form.

import { call, Failure } from "./call.js";
import { element, make } from "./dom.js";
import "./filing.js";
import { listen } from "./live.js";
import { returning, showSignedIn, signedIn } from "./session.js";
import { say } from "./toast.js";
import { words } from "./words.js";

/** @typedef {{hasThumb: boolean, thumbNum: number, changed?: boolean, undo?: string}} Result */

const form = element("#thumbs", HTMLFormElement);
const total = document.getElementById("total");

/** @param {{noteId: string, hasThumb: boolean, undo?: string}} change */
const put = (change) => call("PUT", "/api/note/thumb", JSON.stringify(change));

/** @param {number} change */
function addToTotal(change) {
  if (total) total.textContent = String(Number(total.textContent) + change);
}

/** @param {unknown} failure */
function report(failure) {
  if (!(failure instanceof Failure)) throw failure;
  if (failure.status === 401) showSignedIn(false);
  say([(failure.unconfirmed ? words.unconfirmed : words.failed) + failure.message], true);
}

/** A button shows what the server last said, with the reader's wish laid over it. */
class Thumb {
  /** @type {boolean | undefined} while a call is under way */
  wish;
  /** @type {boolean | undefined} the last wish, if its call may or may not have taken effect */
  unconfirmed;

  /** @param {HTMLButtonElement} button */
  constructor(button) {
    this.button = button;
    this.id = button.value;
    this.count = element(".count", HTMLElement, button);
    /** @type {Result} */
    this.known = { hasThumb: this.pressed, thumbNum: Number(this.count.textContent) };
    /** Puts back the thumb that this page took back. */
    this.undo = form.querySelector(`[data-note="${this.id}"]`)?.getAttribute("value") ?? undefined;
  }

  get pressed() {
    return this.button.ariaPressed === "true";
  }

  show() {
    const on = this.wish ?? this.known.hasThumb;
    addToTotal(Number(on) - Number(this.pressed));
    this.button.ariaPressed = String(on);
    this.button.name = on ? "off" : "on";
    this.count.textContent = String(this.known.thumbNum + Number(on) - Number(this.known.hasThumb));
    const row = this.button.closest("li");
    // Without a token, all that can be offered is a new thumb.
    row?.querySelector(".undo button")?.toggleAttribute("hidden", this.wish === undefined && !this.undo);
    const pick = row?.querySelector(".pick");
    if (pick instanceof HTMLInputElement && !on) pick.checked = false;
  }

  /** @param {Result} state from the stream, which may be older than a call that is under way */
  hear(state) {
    if (this.wish !== undefined) return;
    if (state.hasThumb) this.undo = undefined;
    this.known = state;
    this.show();
    if (state.hasThumb !== this.unconfirmed) return;
    this.unconfirmed = undefined;
    say([make("span", {}, words.savedAfterAll), ...this.offers()]); // or trying again would take it back
  }

  /**
   * Makes one call at a time, so that the last click is the last to take effect.
   * @param {boolean} on
   */
  async want(on) {
    const busy = this.wish !== undefined;
    this.wish = on;
    this.unconfirmed = undefined;
    this.show();
    if (busy) return;
    try {
      let message = "";
      for (let sent; sent !== this.wish; ) {
        sent = this.wish;
        message = await this.send(sent);
      }
      say([make("span", {}, message), ...this.offers()]);
    } catch (failure) {
      if (failure instanceof Failure && failure.unconfirmed) this.unconfirmed = this.wish;
      report(failure);
    }
    this.wish = undefined;
    this.show();
    listenAnew(); // which also tells the true state after a failure
  }

  /**
   * @param {boolean} hasThumb
   * @returns {Promise<string>} the reply's message
   */
  async send(hasThumb) {
    const undo = hasThumb ? this.undo : undefined;
    try {
      const reply = await put({ noteId: this.id, hasThumb, undo });
      this.known = /** @type {Result} */ (reply.data);
      this.undo = this.known.undo;
      return reply.message;
    } catch (failure) {
      if (!undo || !(failure instanceof Failure) || failure.status !== 400) throw failure;
      this.undo = undefined; // it has expired
      const message = await this.send(hasThumb);
      return this.known.changed ? words.tooLate : message;
    }
  }

  /** What the reader may want to do next. */
  offers() {
    if (this.known.hasThumb) return [make("a", { href: returning(`/note/${this.id}/folders`), "data-filing": this.id }, words.file)];
    return this.undo ? [make("button", { class: "link", form: form.id, name: "on", value: this.id }, words.undo)] : [];
  }
}

const thumbs = new Map(
  [...document.querySelectorAll("button")].filter((button) => button.matches(".thumb")).map((button) => [button.value, new Thumb(button)]),
);
const listenAnew = listen([...thumbs.keys()], (state) => thumbs.get(state.noteId)?.hear(state));

/**
 * The row stays, so that no other slides under the pointer.
 * @param {HTMLButtonElement} button
 */
async function removePlaceholder(button) {
  if (button.ariaDisabled || button.ariaBusy) return;
  button.ariaBusy = "true";
  try {
    say([(await put({ noteId: button.value, hasThumb: false })).message]);
    button.ariaDisabled = "true";
    element(".pick", HTMLInputElement, button.parentElement ?? document).checked = false;
    addToTotal(-1);
  } catch (failure) {
    report(failure);
  }
  button.ariaBusy = null;
}

form.addEventListener("submit", (event) => {
  const button = event.submitter;
  if (!(button instanceof HTMLButtonElement) || !signedIn()) return;
  const thumb = thumbs.get(button.value);
  if (thumb) {
    event.preventDefault();
    thumb.button.focus({ preventScroll: true }); // an undo button is gone once pressed
    thumb.want(button.name === "on");
  } else if (button.name === "remove") {
    event.preventDefault();
    removePlaceholder(button);
  }
});
