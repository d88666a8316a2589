// Enhancements that a page can do without: local times, the lock's countdown, and focus on a refused field.

import { fetchPage } from "./call.js";

const language = document.documentElement.lang;
const own = new Intl.DateTimeFormat().resolvedOptions().locale;
const locale = own.startsWith(language.slice(0, 2)) ? own : language;
const exact = new Intl.DateTimeFormat(locale, { dateStyle: "medium", timeStyle: "medium" });
const date = new Intl.DateTimeFormat(locale, { dateStyle: "medium" });
const relative = new Intl.RelativeTimeFormat(locale);

/** @param {Date} time */
function lately(time) {
  const minutes = Math.floor((Date.now() - time.getTime()) / 60_000);
  if (minutes < 1) return document.body.dataset.now ?? "";
  if (minutes < 60) return relative.format(-minutes, "minute");
  if (minutes < 24 * 60) return relative.format(-Math.floor(minutes / 60), "hour");
  return date.format(time);
}

function showLocalTimes() {
  for (const element of document.querySelectorAll("time")) {
    const time = new Date(element.dateTime);
    element.title = exact.format(time);
    element.textContent = element.matches(".exact") ? element.title : lately(time);
  }
}

function startCountdown() {
  const countdown = document.getElementById("countdown");
  if (!countdown) return;
  const end = performance.now() + 1000 * Number(countdown.textContent);
  const timer = setInterval(() => {
    const left = Math.max(Math.ceil((end - performance.now()) / 1000), 0);
    countdown.textContent = String(left);
    if (left > 0) return;
    clearInterval(timer);
    refreshAdmin();
  }, 250);
}

// A job renews its lock, so only the server knows whether it is free now. The forms stay, with their focus and text.
async function refreshAdmin() {
  const reply = await fetchPage("/admin").catch(() => undefined);
  if (!reply?.page.getElementById("lock")) {
    setTimeout(refreshAdmin, 5000);
    return;
  }
  for (const current of reply.page.querySelectorAll("[data-current]")) document.getElementById(current.id)?.replaceWith(current);
  showLocalTimes();
  startCountdown();
}

showLocalTimes();
startCountdown();

const problem = document.getElementById("problem");
const field = problem?.dataset.field && (problem.closest("form") ?? document).querySelector(`[name="${problem.dataset.field}"]`);
if (field instanceof HTMLElement) {
  field.ariaInvalid = "true";
  field.setAttribute("aria-describedby", "problem");
  field.focus();
}
