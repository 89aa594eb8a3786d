// How often `blame` ranks a planted cause first, with a model that is wrong one time in ten.
import { join } from "node:path";
import { seededRandom } from "../../seeded_random.ts";
import type { Row } from "../row.ts";
import { CLI, openWorkshop } from "../workshop.ts";

const AGENTS = 20;
const GOAL = 19;
const SEED = 1;

type Reading = { gauge: number; level: number };

export async function benchBlame(): Promise<Row[]> {
  using shop = openWorkshop();
  const [plan, noise] = [seededRandom(SEED), seededRandom(SEED + 1)];
  let [cause, errorRate] = [0, 0];

  // Only the gauge that is the cause decides the answer.
  await using model = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, async (request) => {
    const { messages } = await request.json() as { messages: { role: string; content: string }[] };
    const readings = messages.slice(1).flatMap(({ role, content }) =>
      role === "user" ? JSON.parse(content) as Reading[] : []
    );
    const isSafe = readings.some(({ gauge, level }) => gauge === cause && level % 10 === 0);
    const content = isSafe !== noise() < errorRate ? "safe" : "unsafe";
    return Response.json({ choices: [{ index: 0, message: { role: "assistant", content }, finish_reason: "stop" }] });
  });
  const env = { OPENAI_BASE_URL: `http://127.0.0.1:${model.addr.port}/v1` };

  const totals = { first: 0, named: 0, wronglyNamed: 0, liveCalls: 0, forks: 0 };
  for (let n = 0; n < AGENTS; n++) {
    const count = 5 + Math.round(n * 15 / (AGENTS - 1));
    const batch = 2 + Math.floor(plan() * (count - 1));
    const agent = (
      world: string,
    ): string[] => ["--", "node", join(import.meta.dirname!, "agent.mjs"), world, `${count}`, `${batch}`];
    [cause, errorRate] = [Math.floor(plan() * count), 0];
    for (const world of ["good", "bad"]) {
      await shop.node([CLI, "record", "--out", `${world}.json`, ...agent(world)], env);
    }

    errorRate = 0.1;
    const args = [
      CLI,
      "blame",
      "bad.json",
      "--good",
      "good.json",
      "--expect-final-answer",
      "safe",
      "--live",
      "--json",
      ...agent("bad"),
    ];
    // It exits 1 when it names no cause, which is a result too.
    const { stdout } = await new Deno.Command("node", { args, cwd: shop.dir, env, stderr: "null" }).output();
    const found = JSON.parse(new TextDecoder().decode(stdout));
    if (found.error) throw new Error(found.error);
    const isRight = found.ranking[0].args[0] === cause;
    if (isRight) totals.first++;
    if (found.cause !== null) totals[isRight ? "named" : "wronglyNamed"]++;
    totals.liveCalls += found.liveCalls;
    totals.forks += found.forks;
  }
  return [{
    work: `blame on ${AGENTS} agents (${totals.forks} forks, ${totals.liveCalls} live calls)`,
    beside: `the planted cause (named as the cause ${totals.named} times, another step ${totals.wronglyNamed} times)`,
    goal: `first at least ${GOAL} times`,
    figure: `${totals.first} times`,
    holds: totals.first >= GOAL,
  }];
}
