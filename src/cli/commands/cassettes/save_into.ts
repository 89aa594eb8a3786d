import type { Cassette } from "../../../cassette/format.ts";
import { serializeCassette } from "../../../cassette/serialize.ts";
import { join, replaceFile } from "../../../host/files.ts";
import { checkReplaceable } from "../../run/output_file.ts";

/** Writes one of the demo's cassettes under its id, and returns the path. */
export function saveInto(dir: string, cassette: Cassette): string {
  const path = join(dir, `${cassette.id}.json`);
  checkReplaceable(path);
  replaceFile(path, serializeCassette(cassette));
  return path;
}
