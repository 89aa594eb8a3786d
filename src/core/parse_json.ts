import { BlackboxError, messageOf } from "./errors.ts";
import type { Json } from "./json.ts";

/** Parses a file's text. `name` is what errors call the file. */
export function parseJson(text: string, name: string, _options: { comments?: boolean } = {}): Json {
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new BlackboxError(`Cannot read ${name}: it is not JSON (${messageOf(error)}).`);
  }
}
