// @ts-check
/** @import { Block } from "../card.ts" */
import { changeMarks } from "./changes.js";
import { button, el } from "./dom.js";
import { jsonMarks, markedText, marksOf } from "./marked_text.js";

const PREVIEW = /^(?:[^\n]*\n?){0,16}/;
const PREVIEW_LENGTH = 1600;
// The step that follows a model's call shows its arguments again.
const CALL_PREVIEW_LENGTH = 240;
const PREVIEW_LEAD = 160;

/**
 * @param {Block[]} blocks
 * @param {RegExp} [search]
 */
export function blocksMatch(blocks, search) {
  if (!search) return false;
  return blocks.some(({ kind, label = "", text }) =>
    label.search(search) >= 0 || kind !== "image" && text.search(search) >= 0
  );
}

/**
 * @param {Block[]} blocks
 * @param {RegExp} [search]
 * @param {Block[]} [others] The blocks in the same place of another run, to mark the differences from.
 */
export function drawBlocks(blocks, search, others) {
  return blocks.map((block, at) => {
    const label = block.label && el("div", "label", foundText(block.label, search));
    if (block.kind !== "image") return el("div", "block", label, drawText(block, search, others?.[at]));
    return el("div", "block", label, Object.assign(el("img"), { src: block.text, alt: "A recorded image" }));
  });
}

/**
 * @param {string} text
 * @param {RegExp} [search]
 */
export function foundText(text, search) {
  return markedText(text, search ? marksOf(text, search, "found") : []);
}

/**
 * Of a long text it shows the start, or the first thing found or changed, until asked for all.
 * @param {Block} block
 * @param {RegExp} [search]
 * @param {Block} [other]
 */
function drawText({ kind, text }, search, other) {
  const notable = [...search ? marksOf(text, search, "found") : [], ...other ? changeMarks(text, other.text) : []];
  const body = el("div", `text ${kind}`);
  const marks = [...notable, ...kind === "json" || kind === "call" ? jsonMarks(text) : []];
  const show = (/** @type {number} */ start, /** @type {number} */ end) => {
    const inside = marks
      .filter(({ from, to }) => to > start && from < end)
      .map(({ from, to, style }) => ({ from: Math.max(0, from - start), to: to - start, style }));
    body.replaceChildren(start > 0 ? "…" : "", markedText(text.slice(start, end), inside));
  };
  const length = kind === "call" ? CALL_PREVIEW_LENGTH : PREVIEW_LENGTH;
  const endFrom = (/** @type {number} */ start) =>
    start + (text.slice(start, start + length).match(PREVIEW)?.[0].length ?? 0);

  const focus = notable[0]?.from ?? 0;
  const start = focus < endFrom(0) ? 0 : Math.max(focus - PREVIEW_LEAD, text.lastIndexOf("\n", focus - 1) + 1);
  const isWhole = text.length - (endFrom(start) - start) < PREVIEW_LEAD;
  if (isWhole) show(0, text.length);
  else show(start, endFrom(start));
  return [
    body,
    !isWhole && button("more", `Show all ${text.length.toLocaleString("en")} characters`, (more) => {
      show(0, text.length);
      more.remove();
    }),
  ];
}
