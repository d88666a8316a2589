// Who the page was made for, the way back to it, and the notice that they have been signed out.

import { element, make } from "./dom.js";
import { pin } from "./toast.js";
import { words } from "./words.js";

/** The user's id, or undefined on a page for a visitor. */
export const user = document.body.dataset.user;

const here = element("#thumbs [name=next]", HTMLInputElement).value;

// These fields hold only on arrival, so a reload goes without them.
if (/[?&](did|left)=/.test(location.search)) history.replaceState(null, "", here + location.hash);

/** @param {string} path */
export const returning = (path) => `${path}?${new URLSearchParams({ next: here })}`;

/** Whether the server is believed to know the page's user. */
export const signedIn = () => user !== undefined && !document.getElementById("signed-out");

/** @param {boolean} known whether the server has just known the page's user */
export function showSignedIn(known) {
  if (known) {
    document.getElementById("signed-out")?.remove();
  } else if (signedIn()) {
    // An editor must stay open, since it holds unsaved text.
    const link = make("a", document.getElementById("editor") ? { href: "/login", target: "_blank" } : { href: returning("/login") }, words.login);
    pin(make("p", { class: "notice", id: "signed-out", role: "alert" }, words.signedOut, " ", link));
  }
}
