// Enhancements for every form: a double click sends it once, and a password can be shown.

const REPEAT_MS = 2000;

/** @type {WeakMap<EventTarget, number>} */
const sentAt = new WeakMap();

// A form that its own script has taken over is left alone.
addEventListener("submit", (event) => {
  if (event.defaultPrevented || !(event.target instanceof HTMLFormElement) || event.target.method !== "post") return;
  if (event.timeStamp - (sentAt.get(event.target) ?? -Infinity) < REPEAT_MS) event.preventDefault();
  else sentAt.set(event.target, event.timeStamp);
});

for (const button of document.querySelectorAll(".password button")) {
  const field = button.parentElement?.querySelector("input");
  if (!field) continue;
  /** @param {boolean} shown */
  const show = (shown) => {
    field.type = shown ? "text" : "password";
    button.ariaPressed = String(shown);
  };
  button.removeAttribute("hidden");
  button.addEventListener("click", () => show(field.type === "password"));
  field.form?.addEventListener("submit", () => show(false)); // or the browser would remember it as ordinary text
}
