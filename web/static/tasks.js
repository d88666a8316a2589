// Lets an author tick the task boxes of their note.

import { messageOf, post } from "./call.js";
import { element } from "./dom.js";

const TIMEOUT_MS = 20_000; // longer than the server allows a save

const article = element("article", HTMLElement);
const boxes = [...article.querySelectorAll("input")].filter((box) => "task" in box.dataset);
const problem = element("#tasks", HTMLElement);
let version = Number(article.dataset.version);
let queue = Promise.resolve(); // each save needs the version that the one before returns

/** @param {HTMLInputElement} box */
const isUnsaved = (box) => box.checked !== box.defaultChecked;

for (const box of boxes) {
  box.disabled = false;
  box.checked = box.defaultChecked; // which is what the server has
  box.addEventListener("change", () => {
    problem.hidden = true;
    queue = queue.then(() => save(box));
  });
}

// One tick on its way outlives the page, but those that wait for it would be lost.
addEventListener("beforeunload", (event) => {
  if (boxes.filter(isUnsaved).length > 1) event.preventDefault();
});

/** @param {HTMLInputElement} box */
async function save(box) {
  if (!isUnsaved(box)) return;
  const done = box.checked;
  try {
    version = Number(await post(`${location.pathname}/task`, JSON.stringify({ version, task: Number(box.dataset.task), done }), TIMEOUT_MS));
    box.defaultChecked = done;
  } catch (failure) {
    box.checked = box.defaultChecked;
    problem.textContent = `${problem.dataset.failed}${messageOf(failure)}`;
    problem.hidden = false;
  }
}
