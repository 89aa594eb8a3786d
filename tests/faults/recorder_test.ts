import assert from "node:assert/strict";
import * as faults from "../../scripts/faults/recorder.ts";
import { onPath, testWith } from "../support/needs.ts";

const CASES = {
  "kill -9 of the recorder loses no acknowledged event": [faults.killedRecorder, "sh"],
  "a full disk loses no acknowledged event": [faults.fullDisk, "sh"],
  "a folder that turns read-only loses no acknowledged event": [
    faults.readOnlyFolder,
    Deno.uid() ? "chmod" : "setpriv",
  ],
  "of two recorders that start at once, exactly one runs": [faults.twoRecorders, "sh"],
  "no process, port or temporary file outlives the ledger's commands": [faults.nothingOutlives, "ps"],
};

for (const [name, [run, program]] of Object.entries(CASES)) {
  testWith(onPath(program), program, name, async () => assert.ok((await run(2, 20260101)).acknowledged >= 2));
}
