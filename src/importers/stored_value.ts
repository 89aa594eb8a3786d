import { type KeyOrder, pinKeyOrder } from "../cassette/key_order.ts";
import { encodeValue } from "../cassette/values.ts";
import type { Json } from "../core/json.ts";

/** A foreign value as a tool's arguments or result are stored. `owner` and `path` are for errors. */
export function storedValue(value: unknown, owner: string, path: string): { value: Json; keyOrder?: KeyOrder } {
  return typeof value === "string" ? { value } : pinKeyOrder(encodeValue(value, owner, path));
}
