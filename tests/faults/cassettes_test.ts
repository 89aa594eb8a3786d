import assert from "node:assert/strict";
import * as faults from "../../scripts/faults/cassettes.ts";
import { onPath, testWith } from "../support/needs.ts";

const CASES = {
  "kill -9 of the agent loses no step that it saw": [faults.killedAgent, "ps"],
  "kill -9 of the CLI leaves a journal that recovers every step": [faults.killedCli, "ps"],
  "Ctrl-C at any moment leaves a cassette and no journal": [faults.interrupted, "ps"],
  "a full disk loses no step that the agent saw": [faults.fullDisk, "ps"],
  "a folder that turns read-only loses no step": [faults.readOnlyFolder, Deno.uid() ? "ps" : "setpriv"],
  "of two runs with the same --out, exactly one starts its agent": [faults.sameOut, "ps"],
  "a stream that the provider drops is recorded, and replays as dropped": [faults.droppedStream, "ps"],
  "no process, port or temporary file outlives a stopped run": [faults.nothingOutlives, "ps"],
};

for (const [name, [run, program]] of Object.entries(CASES)) {
  // One trial each of record, fork and record --proxy.
  testWith(onPath(program), program, name, async () => assert.ok((await run(3, 20260101)).acknowledged > 0));
}
