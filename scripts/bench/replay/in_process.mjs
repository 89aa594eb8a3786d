// Runs the long agent once in one way, and prints the milliseconds from opening the recording to the verdict.
// Each way gets a process of its own, since the peers patch globals.
import { readFileSync } from "node:fs";
import process from "node:process";
import { blackbox } from "blackbox/sdk";
import { longAnswers, readyFetch } from "./instant_model.mjs";
import { runAgent } from "./long_agent.mjs";
import { PEERS } from "./peers/recorders.mjs";

const [way, mode, baseURL] = process.argv.slice(2);
const answers = longAnswers(200);
const around = await PEERS[way]?.(process.cwd(), mode);

const ways = {
  ready: () => runAgent({ fetch: readyFetch(answers) }),
  async blackbox() {
    const bb = blackbox({ mode: "replay", cassette: JSON.parse(readFileSync("long.json", "utf8")) });
    await bb.finish({ result: await runAgent(bb) });
  },
};

// Node loads its Response on first use, which is no part of any way.
await new Response("{}").json();
const start = performance.now();
await (around ? around(() => runAgent({ baseURL })) : ways[way]());
console.log(performance.now() - start);
