// @ts-check
import { el } from "./dom.js";

/** @typedef {{ from: number, to: number, style: string }} Mark */

const JSON_TOKEN = /("[^"\\]*(?:\\.[^"\\]*)*")(\s*:)?|-?\d[\d.eE+-]*|true|false|null/g;
const MASK = /\[(?:secret|private-key|redacted)(?::\w+)?\]/g;
// Control characters, and those that reorder or hide text. Joiners and direction marks are part of ordinary writing.
const HIDDEN = /(?![\t\n\r])\p{Cc}|[\u200b\u202a-\u202e\u2066-\u2069\u{e0000}-\u{e007f}]/gu;
// Past this length, colouring would cost more than it gives.
const LONGEST_COLOURED = 100_000;
const MOST_MARKS = 5000;

/**
 * @param {string} text
 * @param {RegExp} pattern
 * @param {string} style
 */
export function marksOf(text, pattern, style) {
  /** @type {Mark[]} */
  const marks = [];
  for (const match of text.matchAll(pattern)) {
    if (marks.push({ from: match.index, to: match.index + match[0].length, style }) === MOST_MARKS) break;
  }
  return marks;
}

/**
 * @param {string} text
 * @returns {Mark[]}
 */
export function jsonMarks(text) {
  if (text.length > LONGEST_COLOURED) return [];
  return Array.from(text.matchAll(JSON_TOKEN), ({ 0: token, 1: string, 2: colon, index }) => ({
    from: index,
    to: index + (string ?? token).length,
    style: colon ? "key" : string ? "string" : "literal",
  }));
}

/**
 * The text as nodes, with each mark's style on its stretch. Marks may overlap.
 * @param {string} text
 * @param {Mark[]} given
 */
export function markedText(text, given) {
  const marks = [...given, ...marksOf(text, MASK, "mask"), ...marksOf(text, HIDDEN, "unseen")];
  const edges = marks
    .flatMap((mark) => [{ at: mark.from, mark }, { at: mark.to, mark }])
    .sort((a, b) => a.at - b.at);
  const nodes = document.createDocumentFragment();
  const open = /** @type {Set<Mark>} */ (new Set());
  let done = 0;
  for (const { at, mark } of edges) {
    const piece = text.slice(done, at);
    const styles = Array.from(open, ({ style }) => style);
    const shown = styles.includes("unseen") ? `U+${piece.codePointAt(0)?.toString(16).padStart(4, "0")}` : piece;
    if (piece) {
      nodes.append(open.size ? el(styles.includes("found") ? "mark" : "span", styles.join(" "), shown) : piece);
    }
    if (!open.delete(mark)) open.add(mark);
    done = at;
  }
  nodes.append(text.slice(done));
  return nodes;
}
