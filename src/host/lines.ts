import { Buffer } from "node:buffer";
import fs from "node:fs";
import { type Encoding, encodingOf, notText } from "../core/decode_text.ts";
import { BlackboxError } from "../core/errors.ts";
import { attempt } from "./failure.ts";

const CHUNK_BYTES = 1 << 20;
const MAX_LINE_MEGABYTES = 128;
const NEWLINE = 10;

/**
 * Each line of a UTF-8 or UTF-16 file of any size, without its BOM or line ending. Blank lines count. Bytes that are not
 * text become U+FFFD; with `strict` they are an error, except on a last line that may have been cut mid-character.
 */
export function* readLines(path: string, { strict = false }: { strict?: boolean } = {}): Generator<string> {
  const file = attempt(`read ${path}`, () => fs.openSync(path, "r"));
  try {
    let buffer = Buffer.allocUnsafe(CHUNK_BYTES);
    let filled = 0;
    const fill = (): boolean => {
      const read = attempt(`read ${path}`, () => fs.readSync(file, buffer, filled, buffer.length - filled, null));
      filled += read;
      return read > 0;
    };
    while (filled < 2 && fill());
    const encoding = encodingOf(buffer.subarray(0, filled));
    const decoder = new TextDecoder(encoding, { fatal: strict });
    const width = encoding === "utf-8" ? 1 : 2;
    let number = 1;
    const decode = (bytes: Uint8Array): string => {
      try {
        return withoutReturn(decoder.decode(bytes));
      } catch {
        throw notText(path, number, encoding);
      }
    };

    let searched = 0;
    do {
      const bytes = buffer.subarray(0, filled);
      let start = 0;
      for (let end; (end = newlineIn(bytes, Math.max(start, searched), encoding)) >= 0; start = end + width, number++) {
        yield decode(bytes.subarray(start, end));
      }
      buffer.copyWithin(0, start, filled);
      filled -= start;
      searched = filled - filled % width;
      if (filled >= MAX_LINE_MEGABYTES << 20) {
        throw new BlackboxError(`Cannot read ${path}: line ${number} is over the limit of ${MAX_LINE_MEGABYTES} MB.`);
      }
      if (filled === buffer.length) buffer = Buffer.concat([buffer], filled * 2);
    } while (fill());
    const last = new TextDecoder(encoding).decode(buffer.subarray(0, filled));
    if (last) yield withoutReturn(last);
  } finally {
    fs.closeSync(file);
  }
}

/** How many bytes a text takes in UTF-8. */
export const byteLength = (text: string): number => Buffer.byteLength(text);

const withoutReturn = (line: string): string => line.endsWith("\r") ? line.slice(0, -1) : line;

function newlineIn(bytes: Buffer, from: number, encoding: Encoding): number {
  if (encoding === "utf-8") return bytes.indexOf(NEWLINE, from);
  const low = encoding === "utf-16le" ? 0 : 1;
  for (let at = from; at + 1 < bytes.length; at += 2) {
    if (bytes[at + low] === NEWLINE && bytes[at + 1 - low] === 0) return at;
  }
  return -1;
}
