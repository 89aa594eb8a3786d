import assert from "node:assert/strict";
import { findSuspects } from "../../src/blame/suspects.ts";
import { explains, rateOf } from "../../src/blame/tally.ts";
import { ask, record } from "../support/chat.ts";

const tally = (good, bad, inconclusive = 0) => ({ good, bad, inconclusive });

Deno.test("calls are paired by their arguments first, whatever their order, and then by their tool", async () => {
  const steps = async (calls) =>
    (await record(async (bb) => {
      for (const [key, result] of calls) await bb.tool("get", () => result)(key);
      await ask(bb, "done");
    })).cassette.steps;
  const bad = await steps([["a", 1], ["b", 2], ["monday", 3], ["extra", 4]]);
  const good = await steps([["b", 20], ["tuesday", 30], ["a", 1]]);
  assert.deepEqual(findSuspects(bad, good).map(({ step, good }) => [step, good.result]), [[3, 20], [5, 30]]);
});

Deno.test("the interval is Wilson's", () => {
  const { rate, low, high } = rateOf(tally(8, 2, 5));
  assert.deepEqual([rate, low.toFixed(3), high.toFixed(3)], [0.8, "0.490", "0.943"]);
});

Deno.test("a step explains the outcome only if it flips it mostly, conclusively, and more than the control does", () => {
  assert.equal(explains(tally(4, 1), tally(1, 4)), true);
  assert.equal(explains(tally(3, 2), tally(0, 5)), false);
  assert.equal(explains(tally(5, 0), tally(4, 1)), false);
  assert.equal(explains(tally(1, 0, 4), tally(0, 5)), false);
  assert.equal(explains(tally(5, 0), tally(0, 0, 5)), false);
});
