import type { Cassette } from "../cassette/format.ts";
import { fields, is, listOf, optional, whole } from "../cassette/shape.ts";
import { type Usage, USAGE_SCHEMA, usagePathOf } from "../cassette/usage.ts";
import { BlackboxError } from "../core/errors.ts";
import { isObject, type JsonObject } from "../core/json.ts";
import { parseJson } from "../core/parse_json.ts";
import { exists, readText } from "../host/files.ts";
import { nativeSha256 } from "../host/sha256.ts";
import { type OpenedCassette, readEitherVersion } from "../importers/either_version.ts";
import { keyLeak } from "../importers/leaks.ts";
import { parseCassetteText } from "../importers/wrong_kind.ts";
import { journalNotice } from "./run/journal_notice.ts";
import { report } from "./terminal.ts";

/** Reads and verifies a cassette file. One of version 2 comes back as version 1, with a chain of its own. */
export function loadCassette(path: string): Cassette {
  return openCassette(path).cassette;
}

/** Like `loadCassette`, for content that is about to be shared. Another program may have written the file. */
export function loadForSharing(path: string): Cassette {
  const cassette = loadCassette(path);
  for (const { index, payload } of cassette.steps) {
    const leak = keyLeak(payload as JsonObject);
    if (leak) throw new BlackboxError(`Cannot share ${path}: step ${index} ${leak}. Record it again.`);
  }
  return cassette;
}

/** Like `loadCassette`, for a command that shows the hashes that the file itself has, or checks its neutrality. */
export function openCassette(path: string, options?: { neutrality: boolean }): OpenedCassette {
  const notice = journalNotice(path);
  if (notice && !exists(path)) throw new BlackboxError(`Cannot read ${path}: ${notice}`);
  if (notice) report(`${path} is from an earlier run: ${notice}`);
  return readEitherVersion(parseCassetteText(readText(path), path), path, nativeSha256, options);
}

const FIGURES = listOf(fields({
  durationMs: is(Number.isFinite),
  inputTokens: optional(whole),
  outputTokens: optional(whole),
  reported: optional(is(Array.isArray)),
}));

/** The usage file beside a cassette, if there is one and it belongs to this very recording. */
export function loadUsage(path: string, cassette: Cassette): Usage | undefined {
  const usagePath = usagePathOf(path);
  if (!exists(usagePath)) return undefined;
  const usage = parseJson(readText(usagePath), usagePath);
  if (!isObject(usage) || usage.schema !== USAGE_SCHEMA || usage.seal !== cassette.seal) {
    return void report(`${usagePath} does not belong to this recording, so it is not used.`);
  }
  if (isObject(usage.steps) && FIGURES(Object.values(usage.steps)) === undefined) return usage as Usage;
  throw new BlackboxError(`Cannot read ${usagePath}: its figures are damaged. Restore the file, or delete it.`);
}
