// Lets an author tick the task boxes of their note.

import { messageOf, post } from "./call.js";
import { element } from "./dom.js";

const TIMEOUT_MS = 10_000;

const article = element("article", HTMLElement);
const problem = element("#tasks", HTMLElement);
let version = Number(article.dataset.version);
let queue = Promise.resolve(); // each save needs the version that the one before returns

for (const box of article.querySelectorAll("[data-task]")) {
  if (!(box instanceof HTMLInputElement)) continue;
  box.disabled = false;
  box.checked = box.defaultChecked; // which is what the server has
  box.addEventListener("change", () => {
    const done = box.checked;
    queue = queue.then(() => save(box, done));
  });
}

/**
 * @param {HTMLInputElement} box
 * @param {boolean} done
 */
async function save(box, done) {
  try {
    version = Number(await post(`${location.pathname}/task`, JSON.stringify({ version, task: Number(box.dataset.task), done }), TIMEOUT_MS));
    box.defaultChecked = done;
    problem.hidden = true;
  } catch (failure) {
    box.checked = box.defaultChecked;
    problem.textContent = `${problem.dataset.failed}${messageOf(failure)}`;
    problem.hidden = false;
  }
}
