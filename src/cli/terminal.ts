import { colourIsOff, isTerminal, type Stream, write } from "../host/stdio.ts";

const COLOURS = { bold: 1, dim: 2, red: 31, green: 32, yellow: 33, cyan: 36 };

// Styles travel inside strings as marks that recorded text cannot guess, so `print` can escape everything else.
const MARK = `\uf8ff${Math.random().toString(36).slice(2, 10)}`;
const MARKS = new RegExp(`${MARK}(\\d+);`, "g");

// Control characters other than tab and newline, and the ones that reorder text.
// deno-lint-ignore no-control-regex
const UNSAFE = /[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]/g;

const escaped = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;

/** Styles text for `print` or `report`. Pad and cut it first: the marks have a length. */
export function paint(colour: keyof typeof COLOURS, text: string): string {
  return `${MARK}${COLOURS[colour]};${text}${MARK}0;`;
}

function render(stream: Stream, text: string): string {
  const safe = text.replace(UNSAFE, escaped);
  if (!safe.includes(MARK)) return safe;
  return safe.replace(MARKS, isTerminal(stream) && !colourIsOff() ? "\x1b[$1m" : "");
}

/** Writes a line to stdout. Control characters in it are shown as escapes. */
export function print(text = ""): void {
  write("stdout", render("stdout", text) + "\n");
}

/** Writes a line to stderr. Control characters in it are shown as escapes. */
export function report(text = ""): void {
  write("stderr", render("stderr", text) + "\n");
}

export function printJson(document: unknown): void {
  print(JSON.stringify(document, null, 2));
}

/** What a command's `--json` gives: its fields, under the name of their schema. */
export function resultOf(fields: object): object {
  return { schema: "blackbox.cli/v1", ...fields };
}

export function printResult(fields: object): void {
  printJson(resultOf(fields));
}

/** A command's verdict line: `◼ blackbox · record  wrote …`. */
export function headline(command: string, text: string): string {
  return `${paint("dim", "◼ blackbox ·")} ${paint("bold", command)}  ${text}`;
}

export const PASS: string = paint("green", "✓ PASS");
export const FAIL: string = paint("red", "✗ FAIL");

/** Text that keeps to one line, so that it cannot pose as a line of ours. */
export function oneLine(text: string): string {
  return text.replace(/\r?\n/g, "\\n");
}

/** Rows as lines of aligned columns. Cells may be painted. */
export function columns(rows: string[][], indent = ""): string {
  const widthOf = (cell: string): number => cell.replace(MARKS, "").length;
  const widths: number[] = [];
  for (const row of rows) row.forEach((cell, at) => widths[at] = Math.max(widths[at] ?? 0, widthOf(cell)));
  const line = (row: string[]): string =>
    row.map((cell, at) => at === row.length - 1 ? cell : cell + " ".repeat(widths[at]! - widthOf(cell))).join("  ");
  return rows.map((row) => (indent + line(row)).trimEnd()).join("\n");
}

/** Rewrites one line of progress on stderr, if that is a terminal. With no text, clears it. */
export function progress(text = ""): void {
  if (isTerminal("stderr")) write("stderr", `\r\x1b[K${render("stderr", oneLine(text))}`);
}
