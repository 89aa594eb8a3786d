/**
 * What an agent imports.
 *
 * @module
 */
export { BlackboxError } from "./src/core/errors.ts";
