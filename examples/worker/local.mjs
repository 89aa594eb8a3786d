// The worker's agent on your own machine, to replay or fork a cassette from the bucket:
//   npx blackbox replay <name>.json -- node examples/worker/local.mjs "<the question>"
import process from "node:process";
import { blackbox } from "blackbox/sdk";
import { realModelOrStandIn } from "../stand-in-model.mjs";
import { QUESTION } from "../trip.mjs";
import { answer } from "./agent.mjs";

const bb = blackbox();
const ending = await answer(bb, process.argv[2] ?? QUESTION, await realModelOrStandIn("ANTHROPIC_API_KEY"))
  .then((result) => ({ result }), (error) => ({ error }));
console.log(ending.result ?? `The trip helper failed: ${ending.error.message}`);
await bb.finish(ending);
