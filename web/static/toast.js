// The messages that come and go at the foot of a page.

import { element } from "./dom.js";

const toast = element("#toast", HTMLElement);
let timer = 0;

/**
 * Shows a message. One with a link, a button or bad news stays longer.
 * @param {(Node | string)[]} parts
 */
export function say(parts, bad = false) {
  toast.replaceChildren(...parts);
  toast.classList.toggle("bad", bad);
  hideAfter(bad || toast.querySelector("a, button") ? 10_000 : 4000);
}

/**
 * Shows a notice until it is removed. It floats, so that nothing moves under the pointer when it comes or goes.
 * @param {HTMLElement} notice
 */
export const pin = (notice) => toast.before(notice);

/** @param {number} ms */
function hideAfter(ms) {
  clearTimeout(timer);
  timer = setTimeout(() => (toast.matches(":hover, :focus-within") ? hideAfter(1000) : toast.replaceChildren()), ms);
}

// The server has confirmed a form.
if (toast.hasChildNodes()) say([...toast.childNodes]);
