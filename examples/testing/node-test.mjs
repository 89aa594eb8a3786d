// node --test examples/testing/node-test.mjs
import assert from "node:assert/strict";
import { test } from "node:test";
import { withCassette } from "blackbox/testing";
import { planTrip } from "./plan-trip.mjs";

test("the trip helper picks the sunny city", async () => {
  assert.match(await withCassette("runs/node-test.json", planTrip), /Lisbon/);
});
