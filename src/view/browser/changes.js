// @ts-check
/** @import { Mark } from "./marked_text.js" */

const WORD = /[\p{L}\p{N}_]+(?:['.][\p{L}\p{N}]+)*|\s+|./gsu;
const LONGEST_COMPARED = 200_000;
// The exact comparison fills a table with a cell for each pair of words.
const MOST_CELLS = 250_000;

/**
 * Marks the words of `text` that `other` does not have in the same place.
 * @param {string} text
 * @param {string} other
 */
export function changeMarks(text, other) {
  if (text === other || text.length + other.length > LONGEST_COMPARED) return [];
  const words = text.match(WORD) ?? [];
  const kept = commonWords(words, other.match(WORD) ?? []);
  /** @type {Mark[]} */
  const marks = [];
  let from = 0;
  words.forEach((word, at) => {
    const to = from + word.length;
    const last = marks.at(-1);
    if (!kept.has(at)) {
      // A space between two changed words is no common ground.
      if (last && /^ ?$/.test(text.slice(last.to, from))) last.to = to;
      else marks.push({ from, to, style: "changed" });
    }
    from = to;
  });
  return marks;
}

/**
 * The positions in `a` of a longest common subsequence. Of long lists, only the common start and end.
 * @param {string[]} a
 * @param {string[]} b
 */
function commonWords(a, b) {
  const kept = /** @type {Set<number>} */ (new Set());
  let [start, endA, endB] = [0, a.length, b.length];
  while (start < endA && a[start] === b[start]) kept.add(start++);
  for (; endA > start && endB > start && a[endA - 1] === b[endB - 1]; endB--) kept.add(--endA);
  const width = endB - start + 1;
  if ((endA - start) * width > MOST_CELLS) return kept;

  const lengths = new Uint16Array((endA - start + 1) * width);
  const cell = (/** @type {number} */ i, /** @type {number} */ j) => (i - start) * width + j - start;
  const best = (/** @type {number} */ i, /** @type {number} */ j) => lengths[cell(i, j)] ?? 0;
  for (let i = endA - 1; i >= start; i--) {
    for (let j = endB - 1; j >= start; j--) {
      lengths[cell(i, j)] = a[i] === b[j] ? best(i + 1, j + 1) + 1 : Math.max(best(i + 1, j), best(i, j + 1));
    }
  }
  for (let i = start, j = start; i < endA && j < endB;) {
    if (a[i] === b[j]) {
      kept.add(i++);
      j++;
    } else if (best(i + 1, j) >= best(i, j + 1)) i++;
    else j++;
  }
  return kept;
}
