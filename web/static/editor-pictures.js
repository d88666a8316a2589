// Uploads the pictures that are pasted, dropped or chosen in the editor, and puts them in the text.

import { messageOf, post } from "./call.js";
import { element } from "./dom.js";
import { form, isBusy } from "./editor-form.js";

const TIMEOUT_MS = 300_000;

const text = element("[name=noteText]", HTMLTextAreaElement, form);
const button = element("#editor-picture", HTMLButtonElement);
const chooser = element("[type=file]", HTMLInputElement, form);
const status = element("#editor-uploads", HTMLElement);

let queue = Promise.resolve();

/** Resolves once no upload is under way. */
export const uploadsDone = () => queue;

/**
 * Puts a picture at the caret, and leaves whatever is selected.
 * @param {File} file
 * @param {string} url
 */
function insert(file, url) {
  const name = file.name.replace(/\.\w+$/, "").replace(/[[\]\\<>*_`~&#|]/g, "\\$&");
  const at = text.selectionEnd;
  const lineBreak = at === 0 || text.value[at - 1] === "\n" ? "" : "\n";
  const markdown = `${lineBreak}![${name}](${url})\n`;
  text.selectionStart = at;
  // Only execCommand keeps what was typed before within reach of Undo, and it needs the focus.
  if (document.activeElement === text && document.execCommand("insertText", false, markdown)) return;
  text.setRangeText(markdown, at, at, "end");
  text.dispatchEvent(new Event("input", { bubbles: true }));
}

/** @param {File} file */
async function upload(file) {
  const line = status.appendChild(document.createElement("p"));
  line.className = "notice";
  line.textContent = `${status.dataset.sending}${file.name}`;
  try {
    if (file.size > Number(chooser.dataset.most)) throw new Error(chooser.dataset.large);
    const body = new FormData();
    body.set("file", file);
    const { url } = /** @type {{url: string}} */ (await post("/api/picture/add", body, TIMEOUT_MS));
    insert(file, url);
    line.remove();
  } catch (failure) {
    line.classList.add("bad");
    line.textContent = `${status.dataset.failed?.replace("{}", () => file.name)}${messageOf(failure)}`;
  }
}

/** @param {FileList | null | undefined} files */
function add(files) {
  if (isBusy()) return;
  for (const failed of status.querySelectorAll(".bad")) failed.remove();
  for (const file of files ?? []) queue = queue.then(() => upload(file));
}

/** Counts the last uploads that failed. */
export const uploadFailures = () => status.querySelectorAll(".bad").length;

button.hidden = false;
button.addEventListener("click", () => chooser.click());
chooser.addEventListener("change", () => {
  add(chooser.files);
  chooser.value = "";
});

text.addEventListener("paste", (event) => {
  const pasted = event.clipboardData;
  // A word processor or a spreadsheet offers a picture of its text beside the text itself.
  if (!pasted?.files.length || (pasted.types.includes("text/html") && pasted.getData("text/plain").trim())) return;
  event.preventDefault();
  add(pasted.files);
});

// Anywhere on the page, since a browser would otherwise leave it to show the file.
for (const type of /** @type {const} */ (["dragover", "drop"])) {
  addEventListener(type, (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    if (type === "drop") add(event.dataTransfer.files);
  });
}
