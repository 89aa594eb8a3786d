import assert from "node:assert/strict";
import { modelServer } from "../../../support/model_server.ts";
import { sandbox } from "../../../support/sandbox.ts";
import { tripModel } from "../../../support/trip_model.ts";

export const agent = (name) => `${import.meta.dirname}/agents/${name}.mjs`;

/** The end of a command line that runs the trip agent with these habits. */
export const trip = (...habits) => ["--", "node", agent("trip"), ...habits];

/** A sandbox and a loopback model, with the trip agent recorded in trip.json. Use it with `await using`. */
export async function recordedTrip(...habits) {
  let reply = tripModel;
  const model = modelServer((call) => reply(call));
  const box = sandbox(model.env);
  const { code, stderr } = await box.blackbox(["record", "--out", "trip.json", ...trip(...habits)]);
  assert.equal(code, habits.includes("exit-4") ? 4 : 0, stderr);
  model.requests.length = 0;
  for (const city of ["Lisbon", "Oslo"]) Deno.removeSync(box.path(`ran-${city}`));
  return {
    ...box,
    model,
    runOutOfCredit: () => void (reply = () => Response.json({ error: { message: "No credit" } }, { status: 400 })),
    async [Symbol.asyncDispose]() {
      await model.stop();
      box[Symbol.dispose]();
    },
  };
}

export async function until(holds) {
  for (let tries = 0; !holds(); tries++) {
    assert.ok(tries < 3000, "It never happened.");
    await new Promise((resolve) => setTimeout(resolve, 20));
  }
}
