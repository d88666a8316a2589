// Calls the server for JSON.

/**
 * Returns a reply's data, or throws an error whose message is for the user.
 * @param {string} path
 * @param {string | FormData} body
 * @param {number} timeoutMs
 * @returns {Promise<unknown>}
 */
export async function post(path, body, timeoutMs) {
  /** @type {{code: number, data: unknown, message: string}} */
  const reply = await fetch(path, { method: "POST", body, keepalive: typeof body === "string", signal: AbortSignal.timeout(timeoutMs) })
    .then((response) => response.json())
    .catch(() => ({ message: document.getElementById("thumbs")?.dataset.offline }));
  if (reply.code !== 0) throw new Error(reply.message);
  return reply.data;
}

/** @param {unknown} failure */
export const messageOf = (failure) => (failure instanceof Error ? failure.message : String(failure));
