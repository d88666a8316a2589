// Saves the editor's form without leaving the page, so that no failure takes the text away.
// The server words every refusal, as it does for a browser without scripts.

import { element } from "./dom.js";
import { closeDraft, hasUnsavedChanges, openDraft, storeDraft } from "./editor-draft.js";
import { form, isBusy, readContent, sameContent, setBusy, untickIfWithdrawn } from "./editor-form.js";
import { uploadFailures, uploadsDone } from "./editor-pictures.js";

const TIMEOUT_MS = 20_000; // longer than the server allows a save
const TIMEOUT_MS_PER_CHARACTER = 0.2; // for a long note on a slow link

/**
 * What this page has sent. Any of it may be saved, even though no reply said so.
 * @type {import("./draft-store.js").Content[]}
 */
const attempts = [];

/**
 * Returns the saved note's address, or the editor page that explains a refusal.
 * Returns null if the server did not answer, or a proxy answered for it.
 * @param {string} address
 * @param {FormData} body
 * @returns {Promise<URL | Document | null>}
 */
async function post(address, body) {
  const timeout = TIMEOUT_MS + Math.round(TIMEOUT_MS_PER_CHARACTER * readContent().text.length);
  try {
    const response = await fetch(address, { method: "POST", body, signal: AbortSignal.timeout(timeout) });
    const url = new URL(response.url);
    if (response.redirected && /^\/note\/[\w-]+$/.test(url.pathname)) return url;
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    return page.querySelector("#editor-problem") ? page : null;
  } catch {
    return null;
  }
}

/**
 * Reports whether the reply is a conflict with one of this page's own earlier attempts.
 * @param {Document} page
 */
function conflictsWithOwnSave(page) {
  if (!page.querySelector("#editor-replace")) return false;
  const saved = {
    title: element("#saved-title", HTMLInputElement, page).value,
    text: element("#saved-text", HTMLTextAreaElement, page).value,
    isPublic: !page.querySelector("[data-withdrawn]"),
  };
  return attempts.some((attempt) => sameContent(attempt, saved));
}

/** @param {Document | null} page */
function showFailure(page) {
  if (page) {
    for (const part of page.querySelectorAll("[data-reply]")) element(`#${part.id}`, HTMLElement).replaceWith(part);
    untickIfWithdrawn();
  } else {
    element("#editor-problem", HTMLElement).replaceChildren(element("#editor-unanswered", HTMLTemplateElement).content.cloneNode(true));
  }
  element("#draft-restored", HTMLElement).hidden = true;
  element("#editor-problem", HTMLElement).focus();
}

/** Reports whether the pictures that were on their way are in the text. */
async function awaitUploads() {
  const failures = uploadFailures();
  setBusy(true);
  await uploadsDone();
  setBusy(false);
  return uploadFailures() === failures;
}

/** @param {HTMLElement} button */
async function preview(button) {
  await awaitUploads();
  const sent = readContent();
  const reply = await post(form.action, new FormData(form, button));
  const page = reply instanceof Document ? reply : null;
  if (!page?.querySelector("#preview section")) return showFailure(page);
  // An earlier failure is over, unless it is a conflict or a deletion, which has buttons to settle it.
  if (!form.querySelector("#editor-buttons [formaction]")) element("#editor-problem", HTMLElement).replaceChildren();
  const shown = element("#preview", HTMLElement, page);
  element("#preview", HTMLElement).replaceWith(shown);
  // Someone who has typed on meanwhile keeps their place.
  const stale = !sameContent(sent, readContent());
  shown.classList.toggle("stale", stale);
  if (stale) return;
  shown.focus({ preventScroll: true });
  shown.scrollIntoView();
}

/** @param {HTMLElement | null} button */
async function save(button) {
  if (!(await awaitUploads())) return;
  const body = new FormData(form, button);
  setBusy(true);
  storeDraft();
  let reply = await post(button?.getAttribute("formaction") ?? form.action, body);
  if (reply instanceof Document && conflictsWithOwnSave(reply)) {
    const replace = element("#editor-replace", HTMLButtonElement, reply);
    body.set(replace.name, replace.value);
    reply = await post(replace.formAction, body);
  }
  if (reply instanceof URL) return leave(reply.href);
  attempts.push(readContent());
  setBusy(false);
  showFailure(reply);
  storeDraft();
}

/** @param {string} address */
async function leave(address) {
  await closeDraft();
  location.replace(address);
}

/** @param {string} address */
function discard(address) {
  if (!hasUnsavedChanges() || confirm(form.dataset.discard)) leave(address);
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  if (isBusy()) return;
  if (event.submitter?.id === "editor-preview") preview(event.submitter);
  else save(event.submitter);
});

// A preview is of the text as it was.
form.addEventListener("input", () => element("#preview", HTMLElement).classList.add("stale"));

form.addEventListener("click", (event) => {
  // The second click of a double click may land on a button that the first one's reply brought.
  if (event.target instanceof HTMLButtonElement && event.detail > 1) event.preventDefault();
  if (event.target instanceof HTMLAnchorElement && !event.ctrlKey && !event.metaKey) {
    event.preventDefault();
    discard(event.target.href);
  }
});

element("#draft-discard", HTMLButtonElement).addEventListener("click", () => discard(form.action));
addEventListener("beforeunload", (event) => {
  // A page that the user has not touched may not ask, and the attempt is logged as an error.
  if (hasUnsavedChanges() && navigator.userActivation?.hasBeenActive !== false) event.preventDefault();
});
openDraft().catch(() => (element("#draft-failed", HTMLElement).hidden = false));
