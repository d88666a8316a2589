// Shows drafts as links to their editors.

import { element, make } from "./dom.js";

/** @param {import("./draft-store.js").Draft[]} drafts */
export function showDraftList(drafts) {
  const list = element("#drafts ul", HTMLUListElement);
  const times = new Intl.DateTimeFormat(document.documentElement.lang, { dateStyle: "medium", timeStyle: "short" });
  for (const draft of drafts) {
    const title = draft.content.title.trim().slice(0, 200) || (list.dataset.untitled ?? "");
    list.append(make("li", {}, make("a", { href: `${draft.path}?draft=${draft.id}`, dir: "auto" }, title), " · ", times.format(draft.time)));
  }
  element("#drafts", HTMLElement).hidden = drafts.length === 0;
}
