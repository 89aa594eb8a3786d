/** Kept equal to the versions in deno.json and package.json by a test. */
export const VERSION = "0.1.0";
