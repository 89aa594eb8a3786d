import { BlackboxError } from "./errors.ts";

export type Encoding = "utf-8" | "utf-16le" | "utf-16be";

const PACKED: [format: string, start: number[]][] = [["a gzip file", [0x1f, 0x8b]], ["a zip file", [0x50, 0x4b, 3, 4]]];

/** Tells the encoding from a file's first bytes: by its BOM, or by the zero byte beside a first ASCII character. */
export function encodingOf([first, second]: Uint8Array): Encoding {
  if (first === 0xff && second === 0xfe || first && second === 0) return "utf-16le";
  if (first === 0xfe && second === 0xff || first === 0 && second) return "utf-16be";
  return "utf-8";
}

/** A file's text, without its BOM. Bytes that are not text are an error, since a guess would change the data. */
export function decodeText(bytes: Uint8Array, name: string): string {
  const encoding = encodingOf(bytes);
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    const format = PACKED.find(([, start]) => start.every((byte, at) => bytes[at] === byte))?.[0];
    if (format) throw new BlackboxError(`Cannot read ${name}: it is ${format}, not text. Unpack it first.`);
    const text = new TextDecoder(encoding).decode(bytes);
    const bad = text.indexOf("\ufffd");
    const line = text.slice(0, bad).split("\n").length;
    if (bad < text.length - 1) throw notText(name, line, encoding);
    throw new BlackboxError(`Cannot read ${name}: it is cut off in the middle of a character, at line ${line}.`);
  }
}

export function notText(name: string, line: number, encoding: Encoding): BlackboxError {
  return new BlackboxError(
    `Cannot read ${name}: line ${line} is not ${encoding.toUpperCase()} text. If it is a text file, save it as UTF-8.`,
  );
}
