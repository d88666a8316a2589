// Deletes a user's drafts from the browser when they sign out or delete their account,
// since the computer may be shared. A sign-in that merely expires keeps them.

const LEAVING = "thumbnote.leaving";
const user = document.body.dataset.user;
const signOutForms = document.querySelectorAll("form[data-signs-out]");

// Only the page after the form knows whether it worked: the password may have been wrong.
for (const form of signOutForms) form.addEventListener("submit", () => user && sessionStorage.setItem(LEAVING, user));

const leaving = sessionStorage.getItem(LEAVING);
const known = !("unknown" in document.body.dataset); // in an outage, a page may not know who is signed in
if (leaving && leaving !== user && known) {
  const { deleteDraftsOf } = await import("./draft-store.js");
  await deleteDraftsOf(leaving);
}
if (known) sessionStorage.removeItem(LEAVING);

if (user && signOutForms.length > 0 && document.getElementById("drafts")) {
  const [{ listDrafts }, { showDraftList }] = await Promise.all([import("./draft-store.js"), import("./draft-list.js")]);
  showDraftList(await listDrafts(user));
}
