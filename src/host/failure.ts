import { BlackboxError, codeOf, messageOf } from "../core/errors.ts";

const CAUSES: Record<string, string> = {
  ENOENT: "there is no such file or folder",
  EACCES: "permission denied",
  EPERM: "permission denied",
  EISDIR: "it is a folder",
  ENOTDIR: "a part of that path is a file, not a folder",
  EEXIST: "a file is in the way",
  ENOSPC: "the disk is full",
  EDQUOT: "the disk quota is used up",
  EROFS: "the file system is read-only",
  ENAMETOOLONG: "the name is too long",
  EADDRINUSE: "the port is in use",
};

/** Why a system call failed, in plain words. Deno's own message for a missing permission names the flag. */
export function causeOf(error: unknown): string {
  return CAUSES[codeOf(error) ?? ""] ?? messageOf(error).replace(/\.$/, "");
}

/** Runs system calls, and turns their failure into "Cannot <action>: <cause>." */
export function attempt<T>(action: string, calls: () => T): T {
  try {
    return calls();
  } catch (error) {
    if (error instanceof BlackboxError) throw error;
    throw new BlackboxError(`Cannot ${action}: ${causeOf(error)}.`, { cause: error });
  }
}
