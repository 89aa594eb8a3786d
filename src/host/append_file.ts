import fs from "node:fs";
import { dirname } from "node:path";
import process from "node:process";
import { codeOf } from "../core/errors.ts";
import { exists } from "./files.ts";

/** A file that only grows. What `append` has written survives this process being killed. */
export interface AppendFile {
  append(text: string): void;
  close(): void;
}

/** Makes the file and its folder. Gives nothing if the file is there already, so that it also serves as a lock. */
export function createAppendFile(path: string): AppendFile | undefined {
  if (!exists(dirname(path))) fs.mkdirSync(dirname(path), { recursive: true });
  try {
    const file = fs.openSync(path, "ax");
    return { append: (text) => fs.writeFileSync(file, text), close: () => fs.closeSync(file) };
  } catch (error) {
    if (codeOf(error) !== "EEXIST") throw error;
  }
}

/** Throws unless an existing file is an ordinary one that may be written. */
export function checkWritable(path: string): void {
  const stats = fs.statSync(path);
  if (!stats.isFile()) throw new Error(stats.isDirectory() ? "it is a folder" : "it is not an ordinary file");
  fs.closeSync(fs.openSync(path, "r+"));
}

export const ownPid: number = process.pid;

export function isRunning(pid: number): boolean {
  try {
    return pid !== ownPid && process.kill(pid, 0);
  } catch (error) {
    return codeOf(error) === "EPERM";
  }
}
