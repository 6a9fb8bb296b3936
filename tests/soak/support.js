/** Chooses between the length for CI and the length for `make soak`. */
export const scaled = (brief, long) => (process.env.SOAK === 'long' ? long : brief);

/** A seeded source of whole numbers below a limit. */
export function picker(seed) {
  return (limit) => {
    seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0;
    return Math.floor((seed / 2 ** 32) * limit);
  };
}
