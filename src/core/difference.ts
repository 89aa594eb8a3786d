import { isObject, type Json, tryParse } from "./json.ts";
import { pathTo } from "./paths.ts";

/** A place where two values differ. A side is `undefined` where it has nothing. */
export interface Difference {
  path: string;
  left: Json | undefined;
  right: Json | undefined;
}

/** Every place where two JSON values differ, in reading order. Key order does not count. */
export function* differences(left: Json | undefined, right: Json | undefined, path = ""): Generator<Difference> {
  if (left === right) return;
  if (Array.isArray(left) && Array.isArray(right)) {
    for (let at = 0; at < Math.max(left.length, right.length); at++) {
      yield* differences(left[at], right[at], pathTo(path, at));
    }
  } else if (isObject(left) && isObject(right)) {
    for (const key of new Set([...Object.keys(left), ...Object.keys(right)])) {
      const [a, b] = [left, right].map((side) => Object.hasOwn(side, key) ? side[key] : undefined);
      yield* differences(a, b, pathTo(path, key));
    }
  } else yield { path, left, right };
}

/** Whether `differences` would find none. It is far quicker, since it makes no paths. */
export function isEqual(left: Json | undefined, right: Json | undefined): boolean {
  if (left === right) return true;
  if (Array.isArray(left)) {
    return Array.isArray(right) && left.length === right.length && left.every((item, at) => isEqual(item, right[at]));
  }
  if (!isObject(left) || !isObject(right)) return false;
  for (const key in left) if (!isEqual(left[key], Object.hasOwn(right, key) ? right[key] : undefined)) return false;
  for (const key in right) if (right[key] !== undefined && !Object.hasOwn(left, key)) return false;
  return true;
}

export function firstDifference(left: Json | undefined, right: Json | undefined, path = ""): Difference | undefined {
  return differences(left, right, path).next().value;
}

const LEAD = 30;

// Two texts that differ only in these would look the same.
const INVISIBLE = /[^\P{Z} ]|\p{Cf}/gu;
const escaped = (character: string): string => `\\u${character.codePointAt(0)!.toString(16).padStart(4, "0")}`;

/** Both sides as JSON text of about `width` characters, cut around the first character at which they part. */
export function excerpts({ left, right }: Omit<Difference, "path">, width = 100): [string, string] {
  // JSON text reads better without a second layer of escapes.
  const areJsonTexts = [left, right].every((side) =>
    typeof side === "string" && /^[[{].*$/.test(side) && tryParse(side)
  );
  const show = (side?: Json): string =>
    side === undefined ? "(nothing)" : areJsonTexts ? `${side}` : JSON.stringify(side);
  const [a, b] = [left, right].map((side) => show(side).replace(INVISIBLE, escaped)) as [string, string];
  let parting = 0;
  while (parting < a.length && a[parting] === b[parting]) parting++;
  const start = parting > width - LEAD && Math.max(a.length, b.length) > width ? parting - LEAD : 0;
  const cut = (text: string): string =>
    (start > 0 ? "…" : "") + text.slice(start, start + width) + (text.length > start + width ? "…" : "");
  return [cut(a), cut(b)];
}
