// Shows that an import is being sent, and stops one that is too large before it is.

import { element } from "./dom.js";

const form = element("#import", HTMLFormElement);
const fields = [...form.querySelectorAll("input")];

/** @param {HTMLInputElement} chosen */
function choose(chosen) {
  for (const field of fields) {
    if (field !== chosen) field.value = "";
    const bytes = [...(field.files ?? [])].reduce((sum, file) => sum + file.size, 0);
    field.setCustomValidity(bytes > Number(form.dataset.most) ? `${form.dataset.large}` : "");
  }
}

for (const field of fields) field.addEventListener("change", () => choose(field));
form.addEventListener("submit", () => form.classList.add("busy"));
addEventListener("pageshow", () => form.classList.remove("busy"));
