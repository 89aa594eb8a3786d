import { join } from "node:path";
import type { Rig } from "../../recorder_rig.ts";

/** The milliseconds that a loop of bare.mjs took. */
export async function bareLoop(rig: Rig, name: "append" | "signatures", ...args: string[]): Promise<number> {
  const { code, stdout, stderr } = await rig.start(["node", join(import.meta.dirname!, "bare.mjs"), name, ...args])
    .done;
  if (code !== 0) throw new Error(stderr);
  return Number(stdout);
}
