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

export function firstDifference(left: Json | undefined, right: Json | undefined, path = ""): Difference | undefined {
  return differences(left, right, path).next().value;
}

const LEAD = 30;

/** Both sides as JSON text of about `width` characters, cut around the first character at which they part. */
export function excerpts({ left, right }: Omit<Difference, "path">, width = 100): [string, string] {
  // JSON text reads better without a second layer of escapes.
  const areJsonTexts = [left, right].every((side) =>
    typeof side === "string" && /^[[{].*$/.test(side) && tryParse(side)
  );
  const show = (side?: Json): string =>
    side === undefined ? "(nothing)" : areJsonTexts ? `${side}` : JSON.stringify(side);
  const [a, b] = [show(left), show(right)];
  let parting = 0;
  while (parting < a.length && a[parting] === b[parting]) parting++;
  const start = parting > width - LEAD && Math.max(a.length, b.length) > width ? parting - LEAD : 0;
  const cut = (text: string): string =>
    (start > 0 ? "…" : "") + text.slice(start, start + width) + (text.length > start + width ? "…" : "");
  return [cut(a), cut(b)];
}
