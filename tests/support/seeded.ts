import fc from "fast-check";

fc.configureGlobal({ seed: 20260101, numRuns: 100 });

/** fast-check with a fixed seed, so that a failure repeats. */
export { fc };
