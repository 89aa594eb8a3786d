import { homedir } from "node:os";
import { fileURLToPath } from "node:url";
import type { Adapter } from "../agents/adapter.ts";
import { inspectWiring, type Wiring } from "../agents/wiring.ts";
import { readEnv } from "./env.ts";
import { dirname, exists, isAbsolute, join, readText, resolve } from "./files.ts";
import { nativeSha256 } from "./sha256.ts";

const MAX_SETTINGS_BYTES = 8 * 1024 * 1024;

export function settingsPath({ settings: { path, moved } }: Adapter): string {
  const folder = moved && readEnv(moved.variable);
  return folder ? resolve(folder, moved.path) : join(homedir(), path);
}

export function readSettings(path: string): string | undefined {
  return exists(path) ? readText(path, MAX_SETTINGS_BYTES) : undefined;
}

function isGone(word: string): boolean {
  const path = word.startsWith("file:///") ? fileURLToPath(word) : word;
  return isAbsolute(path) && !exists(path);
}

/** How an agent's hooks stand for this user, or would stand if its settings were `draft`. */
export function wiringOf(adapter: Adapter, draft?: string): Wiring {
  const path = settingsPath(adapter);
  const read = (name?: string): string | undefined =>
    name ? readSettings(join(dirname(path), name)) : draft ?? readSettings(path);
  return inspectWiring(adapter, { path, read, isGone, hash: nativeSha256 });
}
