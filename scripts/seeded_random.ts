/** Numbers from 0 up to 1 that follow from the seed, so that a trial can be repeated. */
export function seededRandom(seed: number): () => number {
  let state = seed >>> 0;
  return () => (state = Math.imul(state, 1664525) + 1013904223 >>> 0) / 2 ** 32;
}

/** Whole numbers from 0 up to a limit, likewise. */
export function seededUpTo(seed: number): (limit: number) => number {
  const random = seededRandom(seed);
  return (limit) => Math.floor(random() * limit);
}
