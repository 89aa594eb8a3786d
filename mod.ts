/**
 * The library.
 *
 * @module
 */
export * from "./sdk.ts";
