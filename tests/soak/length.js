/** Chooses between the length for CI and the length for `make soak`. */
export const scaled = (brief, long) => (process.env.SOAK === 'long' ? long : brief);
