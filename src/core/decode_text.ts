import { BlackboxError } from "./errors.ts";

export type Encoding = "utf-8" | "utf-16le" | "utf-16be";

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
    const text = new TextDecoder(encoding).decode(bytes);
    const line = text.slice(0, text.indexOf("\ufffd")).split("\n").length;
    throw new BlackboxError(
      `Cannot read ${name}: line ${line} is not ${encoding.toUpperCase()} text. If it is a text file, save it as UTF-8.`,
    );
  }
}
