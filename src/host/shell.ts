import { spawnSync } from "node:child_process";
import process from "node:process";
import { onDeno } from "./process.ts";

export const SHELL = "/bin/sh";

/** Asks without making Deno prompt. */
export function mayRunShell(): boolean {
  if (process.platform === "win32") return false;
  return !onDeno || Deno.permissions.querySync({ name: "run", command: SHELL }).state === "granted";
}

/** What a short script prints, or nothing if it fails or cannot be run. */
export function askShell(script: string, ...words: string[]): string | undefined {
  if (!mayRunShell()) return undefined;
  const args = ["-c", script, "sh", ...words];
  try {
    const ran = onDeno ? new Deno.Command(SHELL, { args }).outputSync() : spawnSync(SHELL, args);
    return ("code" in ran ? ran.code : ran.status) === 0 ? new TextDecoder().decode(ran.stdout) : undefined;
  } catch {
    return undefined;
  }
}
