// deno test -A examples/testing/deno-test.mjs
import assert from "node:assert/strict";
import { withCassette } from "blackbox/testing";
import { planTrip } from "./plan-trip.mjs";

Deno.test("the trip helper picks the sunny city", async () => {
  assert.match(await withCassette("runs/deno-test.json", planTrip), /Lisbon/);
});
