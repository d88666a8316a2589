// Shows the form of a note's folders in a dialog, so that the page stays as it is.

import { Failure, fetchPage } from "./call.js";
import { element, make } from "./dom.js";
import { showSignedIn } from "./session.js";
import { say } from "./toast.js";
import { words } from "./words.js";

const dialog = make("dialog", { "aria-label": words.file });
let busy = false;

dialog.addEventListener("close", () => dialog.remove());

addEventListener("click", (event) => {
  const link = event.target instanceof Element && event.target.closest("a");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  if (dialog.contains(link)) {
    event.preventDefault();
    dialog.close();
  } else if (link.dataset.filing) {
    event.preventDefault();
    // A dialog hands the focus back when it closes, and by then a toast is gone.
    const thumb = document.querySelector(`.thumb[value="${link.dataset.filing}"]`);
    if (link.closest("#toast") && thumb instanceof HTMLElement) thumb.focus({ preventScroll: true });
    load(link.href);
  }
});

dialog.addEventListener("submit", (event) => {
  event.preventDefault();
  const form = element("form", HTMLFormElement, dialog);
  load(form.action, new FormData(form));
});

/**
 * Shows the reply: the form, or what came of it.
 * @param {string} address
 * @param {FormData} [body]
 */
async function load(address, body) {
  if (busy) return;
  busy = true;
  try {
    const { response, page } = await fetchPage(address, body);
    const form = page.querySelector("#filing");
    if (form) {
      say([]);
      dialog.replaceChildren(form);
      if (!dialog.open) document.body.appendChild(dialog).showModal();
      if (body) element("[name=name]", HTMLElement, form).focus();
    } else if (!response.ok) {
      throw new Failure(page.getElementById("problem")?.textContent ?? words.offline, response.status);
    } else {
      dialog.close();
      if (new URL(response.url).pathname === "/login") showSignedIn(false);
      else say([...element("#toast", HTMLElement, page).childNodes]);
    }
  } catch (failure) {
    if (!(failure instanceof Failure)) throw failure;
    showFailure((body && failure.unconfirmed ? words.unconfirmed : "") + failure.message);
  } finally {
    busy = false;
  }
}

/** @param {string} message */
function showFailure(message) {
  if (!dialog.open) return say([message], true);
  dialog.querySelector(".bad")?.remove();
  element(".buttons", HTMLElement, dialog).before(make("p", { class: "notice bad", role: "alert" }, message));
}
