// Decides which tabs may hold a stream. Over HTTP/1.1 a browser allows only six connections
// to a site, so six streams would leave none to load a page with.

const MAX_STREAMS = 3;

/**
 * The turn goes to the visible tabs that were used last.
 * @param {(mayListen: boolean) => void} onChange is called at once too, unless the tab is hidden
 */
export function takeTurns(onChange) {
  const channel = new BroadcastChannel("thumbnote.streams");
  const self = Math.random();
  /** @type {Set<number>} */
  const usedSince = new Set();
  let visible = false;
  let mayListen = false;

  function decide() {
    const before = mayListen;
    mayListen = visible && usedSince.size < MAX_STREAMS;
    if (mayListen !== before) onChange(mayListen);
  }

  /** @param {boolean} now whether this tab is visible */
  function announce(now) {
    visible = now;
    usedSince.clear();
    channel.postMessage({ tab: self, visible });
    decide();
  }

  channel.addEventListener("message", (/** @type {MessageEvent<{tab: number, visible: boolean}>} */ { data }) => {
    if (data.visible) usedSince.add(data.tab);
    else usedSince.delete(data.tab);
    decide();
  });
  const used = () => announce(!document.hidden);
  document.addEventListener("visibilitychange", used);
  addEventListener("focus", used);
  addEventListener("pagehide", () => announce(false));
  used();
}
