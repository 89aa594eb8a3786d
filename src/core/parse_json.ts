import { BlackboxError } from "./errors.ts";
import type { Json } from "./json.ts";
import { faultIn, stringEnd } from "./json_fault.ts";
import { MAX_DEPTH } from "./limits.ts";

/**
 * Parses a file's text, or says what is wrong with it and on which line. `name` is what errors call the file, and
 * `comments` allows comments and trailing commas. A repeated key is refused: readers disagree on which one counts.
 */
export function parseJson(text: string, name: string, { comments = false }: { comments?: boolean } = {}): Json {
  const bare = text.replace(/^\ufeff/, "");
  const json = comments ? withoutComments(bare) : bare;
  const keys = keysWritten(json);
  try {
    if (keys !== undefined) {
      const value: Json = JSON.parse(json);
      if (keysHeld(value) === keys) return value;
    }
  } catch {
    // Each runtime words this differently, and some give no position.
  }
  throw new BlackboxError(`Cannot read ${name}: ${faultIn(json)}.`);
}

const QUICK_TO_PARSE = 100_000;

/** Whether a text is long, and nests past the limit. `JSON.parse` would take seconds over it. */
export function isSlowlyDeep(text: string): boolean {
  return text.length > QUICK_TO_PARSE && keysWritten(text) === undefined;
}

/** Whether `value`, which was parsed from `text`, surely has every key that is written there. */
export function keptEveryKey(text: string, value: Json): boolean {
  const keys = keysWritten(text);
  return keys !== undefined && keys === keysHeld(value);
}

const [QUOTE, COLON, OPEN_LIST, CLOSE_LIST, OPEN_OBJECT, CLOSE_OBJECT] = [34, 58, 91, 93, 123, 125];

/** How many keys the text has, or `undefined` when it nests too deeply. */
function keysWritten(text: string): number | undefined {
  let keys = 0;
  let depth = 0;
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code < QUOTE) continue;
    if (code === QUOTE) at = stringEnd(text, at);
    else if (code === COLON) keys++;
    else if (code === CLOSE_LIST || code === CLOSE_OBJECT) depth--;
    else if ((code === OPEN_LIST || code === OPEN_OBJECT) && ++depth > MAX_DEPTH) return undefined;
  }
  return keys;
}

/** How many keys survived parsing. It is NaN when a number did not. */
function keysHeld(value: Json | undefined): number {
  if (typeof value !== "object" || value === null) return value === Infinity || value === -Infinity ? NaN : 0;
  let keys = 0;
  if (Array.isArray(value)) { for (const item of value) keys += keysHeld(item); }
  else for (const key in value) keys += 1 + keysHeld(value[key]);
  return keys;
}

/** The text with spaces in place of its comments and trailing commas, so that everything keeps its line. */
function withoutComments(text: string): string {
  const pieces: string[] = [];
  const token = /\s+|\/\/[^\r\n]*|\/\*[^]*?(?:\*\/|$)|[^\s"/,[\]{}]+|[^]/y;
  let comma = -1;
  let last = "";
  for (let at = 0; at < text.length; at += pieces.at(-1)!.length) {
    token.lastIndex = at;
    const piece = text[at] === '"' ? text.slice(at, stringEnd(text, at) + 1) : token.exec(text)![0];
    const isComment = piece.startsWith("//") || piece.startsWith("/*") && piece.endsWith("*/");
    pieces.push(isComment ? piece.replace(/[^\r\n]/g, " ") : piece);
    if (isComment || !piece.trim()) continue;
    if (comma >= 0 && (piece === "]" || piece === "}")) pieces[comma] = " ";
    comma = piece === "," && last !== "[" && last !== "{" ? pieces.length - 1 : -1;
    last = piece;
  }
  return pieces.join("");
}
