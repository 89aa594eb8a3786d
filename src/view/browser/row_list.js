// @ts-check
/** @import { Row } from "../card.ts" */
import { cardMatches } from "./cards.js";
import { el } from "./dom.js";

const CHUNK_ROWS = 25;
const GUESSED_ROW_HEIGHT = 96;

/** A list of any length. It draws its rows a chunk at a time, as they come near the window. */
export class RowList {
  element = el("div", "rows");
  /** Says how many rows a search has found. */
  counter = el("output", "found-count");
  /** @type {Row[]} */
  all = [];
  /** @type {Row[]} Those that the search leaves. */
  shown = [];
  /** @type {Row | undefined} */
  selected;
  /** @type {RegExp | undefined} */
  search;
  /** @type {(row: Row) => void} */
  onSelect = () => {};
  /** @type {HTMLElement[]} */
  #chunks = [];
  #draw;
  #observer = new IntersectionObserver((entries) => {
    for (const { target, isIntersecting } of entries) {
      if (isIntersecting) this.#fill(this.#chunks.findIndex((chunk) => chunk === target));
    }
  }, { rootMargin: "1000px" });

  /** @param {(row: Row, search?: RegExp) => HTMLElement} draw */
  constructor(draw) {
    this.#draw = draw;
  }

  /** @param {Row[]} rows */
  replace(rows) {
    this.#observer.disconnect();
    this.element.replaceChildren();
    [this.all, this.shown, this.#chunks] = [[], [], []];
    this.append(rows);
    this.#fill(0);
  }

  /** @param {Row[]} rows */
  append(rows) {
    const { search } = this;
    const last = Math.max(0, this.#chunks.length - 1);
    for (const row of rows) {
      this.all.push(row);
      if (!search || row.cards.some((card) => card && cardMatches(card, search))) this.shown.push(row);
    }
    this.counter.value = search ? `${this.shown.length} of ${this.all.length}` : "";
    for (let at = last; at * CHUNK_ROWS < this.shown.length; at++) {
      const chunk = this.#chunks[at] ??= this.element.appendChild(el("div"));
      if (chunk.firstChild) this.#fill(at);
      else {
        chunk.style.height = `${Math.min(CHUNK_ROWS, this.shown.length - at * CHUNK_ROWS) * GUESSED_ROW_HEIGHT}px`;
        this.#observer.observe(chunk);
      }
    }
  }

  /**
   * @param {Row | undefined} row
   * @param {ScrollLogicalPosition | null} block Where to scroll it to, if anywhere.
   */
  select(row, block = "nearest") {
    const at = row ? this.shown.indexOf(row) : -1;
    if (!row || at < 0) return;
    // With its neighbours drawn first, nothing shifts the row once it is in view.
    const chunk = Math.floor(at / CHUNK_ROWS);
    for (const near of [chunk - 1, chunk, chunk + 1]) this.#fill(near);
    this.selectedElement?.removeAttribute("aria-current");
    this.selected = row;
    const element = this.#chunks[chunk]?.children[at % CHUNK_ROWS];
    element?.setAttribute("aria-current", "true");
    if (block) element?.scrollIntoView({ block });
    this.onSelect(row);
  }

  get selectedElement() {
    return this.element.querySelector("[aria-current]");
  }

  /**
   * Selects the next row in a direction that passes a test.
   * @param {1 | -1} direction
   * @param {(row: Row) => unknown} isWanted
   */
  move(direction, isWanted = () => true) {
    const at = this.selected ? this.shown.indexOf(this.selected) : -1;
    const ahead = direction > 0 ? this.shown.slice(at + 1) : this.shown.slice(0, Math.max(at, 0)).reverse();
    this.select(ahead.find(isWanted));
  }

  /** @param {number} at */
  #fill(at) {
    const chunk = this.#chunks[at];
    if (!chunk) return;
    this.#observer.unobserve(chunk);
    chunk.style.height = "";
    for (const row of this.shown.slice(at * CHUNK_ROWS + chunk.children.length, (at + 1) * CHUNK_ROWS)) {
      const element = chunk.appendChild(el("div", row.notable ? "row notable" : "row", this.#draw(row, this.search)));
      if (row === this.selected) element.setAttribute("aria-current", "true");
      element.addEventListener("click", () => this.select(row, null));
    }
  }
}
