// npx vitest run examples/testing/vitest.spec.mjs
import { withCassette } from "blackbox/testing";
import { expect, test } from "vitest";
import { planTrip } from "./plan-trip.mjs";

test("the trip helper picks the sunny city", async () => {
  expect(await withCassette("runs/vitest.json", planTrip)).toMatch(/Lisbon/);
});
