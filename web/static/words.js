// What the scripts say, in the page's language.

import { element } from "./dom.js";

/** @typedef {"failed" | "unconfirmed" | "savedAfterAll" | "offline" | "signedOut" | "login" | "stale" | "undo" | "tooLate" | "file" | "unread"} Word */

export const words = /** @type {Record<Word, string>} */ (element("#script-words", HTMLTemplateElement).dataset);
