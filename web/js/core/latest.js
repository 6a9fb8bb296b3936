/**
 * Wraps slow work that only matters for the newest state. One run goes at a time, and all the calls
 * made during it become a single further run.
 * @param {() => Promise<unknown>} work Must not reject.
 * @param {number} [rest] Milliseconds between the end of a run and the next.
 * @returns {() => void}
 */
export function latest(work, rest = 0) {
  let running = false;
  let wanted = false;
  return async () => {
    wanted = true;
    if (running) return;
    running = true;
    try {
      while (wanted) {
        wanted = false;
        await work();
        if (rest > 0) await new Promise((resolve) => setTimeout(resolve, rest));
      }
    } finally {
      running = false;
    }
  };
}
