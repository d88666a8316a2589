// Calls the server, for JSON or for a page.

import { words } from "./words.js";

const TIMEOUT_MS = 8000;

/** A call that failed. Its message is for the user. */
export class Failure extends Error {
  /**
   * @param {string} message
   * @param {number} status 0 if there was no reply
   */
  constructor(message, status) {
    super(message);
    this.status = status;
  }

  /** Whether the call may have taken effect all the same. */
  get unconfirmed() {
    return this.status === 0 || this.status >= 500;
  }
}

/**
 * Returns a reply, or throws a Failure. A call with a text body goes on if the reader leaves at once.
 * @param {string} method
 * @param {string} path
 * @param {string | FormData} body
 * @returns {Promise<{data: unknown, message: string}>}
 */
export async function call(method, path, body, timeoutMs = TIMEOUT_MS) {
  let response, reply;
  try {
    response = await fetch(path, { method, body, keepalive: typeof body === "string", signal: AbortSignal.timeout(timeoutMs) });
    reply = /** @type {{code: number, data: unknown, message: string}} */ (await response.json());
  } catch {
    throw new Failure(words.offline, 0);
  }
  if (reply.code !== 0) throw new Failure(reply.message, response.status);
  return reply;
}

/**
 * Returns a reply's data, or throws a Failure.
 * @param {string} path
 * @param {string | FormData} body
 * @param {number} timeoutMs
 */
export const post = async (path, body, timeoutMs) => (await call("POST", path, body, timeoutMs)).data;

/**
 * Gets a page, or posts a form and gets the page that follows. Throws a Failure if there is no reply.
 * @param {string} address
 * @param {FormData} [body]
 */
export async function fetchPage(address, body) {
  try {
    const response = await fetch(address, { method: body ? "POST" : "GET", body, signal: AbortSignal.timeout(TIMEOUT_MS) });
    return { response, page: new DOMParser().parseFromString(await response.text(), "text/html") };
  } catch {
    throw new Failure(words.offline, 0);
  }
}

/** @param {unknown} failure */
export const messageOf = (failure) => (failure instanceof Error ? failure.message : String(failure));
