// verify, diff, inspect and import on long runs, each beside a bare loop over the same files. Both are Node processes.
// Alone: deno task build && deno run -A scripts/bench/cassettes.ts [steps...]
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { canonical } from "../../src/core/canonical.ts";
import { writeRecording, writeSession } from "./cassette_samples.ts";
import { atMost, interleaved, median, ms, type Row } from "./row.ts";
import { CLI, openWorkshop, type Workshop } from "./workshop.ts";

const GOAL = 1.5;
// Growth counts as linear up to this many times the growth in steps.
const LINEAR = 1.1;

/** Reads each file, and parses, canonicalises and hashes each step or line. */
const BARE_LOOP = `${canonical}
const { createHash, hash = (name, text) => createHash(name).update(text).digest("hex") } = require("node:crypto");
for (const path of process.argv.slice(2)) {
  const text = require("node:fs").readFileSync(path, "utf8");
  if (path.endsWith(".json")) for (const step of JSON.parse(text).steps) hash("sha256", canonical(step));
  else for (const line of text.trimEnd().split("\\n")) hash("sha256", canonical(JSON.parse(line)));
}`;
// On Linux, maxRSS starts from that of the process that forked this one.
const NOTE_MEMORY = `const fs = require("node:fs");
process.on("exit", () => {
  const own = fs.existsSync("/proc/self/status") && fs.readFileSync("/proc/self/status", "utf8").match(/VmHWM:\\s*(\\d+)/)?.[1];
  fs.writeFileSync("memory", own || String(process.resourceUsage().maxRSS));
});`;

const WORK = {
  verify: { args: ["a.json"], inputs: ["a.json"] },
  diff: { args: ["a.json", "b.json", "--semantic"], inputs: ["a.json", "b.json"] },
  inspect: { args: ["a.json"], inputs: ["a.json"] },
  import: { args: ["--from", "claude-code", "--in", "session.jsonl", "--out", "out.json"], inputs: ["session.jsonl"] },
};

type Cost = { time: number; megabytes: number };

const shown = ({ time, megabytes }: Cost): string => `${ms(time)}, ${megabytes.toFixed(0)} MB`;

/** The median cost of each of two Node command lines, run in turn. */
async function costs(shop: Workshop, rounds: number, ...commands: string[][]): Promise<[Cost, Cost]> {
  const peaks = commands.map((): number[] => []);
  const measurements = commands.map((args, at) => async () => {
    rmSync(join(shop.dir, "out.json"), { force: true });
    const time = await shop.time(["-r", "./memory.cjs", ...args]);
    peaks[at]!.push(Number(readFileSync(join(shop.dir, "memory"), "utf8")) / 1024);
    return time;
  });
  const times = await interleaved(rounds, ...measurements);
  return times.map((time, at) => ({ time, megabytes: median(peaks[at]!) })) as [Cost, Cost];
}

export async function benchCassettes(sizes: number[] = [10_000, 100_000]): Promise<Row[]> {
  using shop = openWorkshop();
  const path = (name: string): string => join(shop.dir, name);
  writeFileSync(path("bare.cjs"), BARE_LOOP);
  writeFileSync(path("memory.cjs"), NOTE_MEMORY);
  const rows: Row[] = [];
  const smaller = new Map<string, Cost & { steps: number }>();
  for (const steps of sizes) {
    await writeRecording(path("a.json"), steps, 1e12);
    await writeRecording(path("b.json"), steps, 2e12);
    writeSession(path("session.jsonl"), steps);
    for (const [command, { args, inputs }] of Object.entries(WORK)) {
      const [ours, bare] = await costs(shop, steps > 20_000 ? 3 : 7, [CLI, command, ...args], ["bare.cjs", ...inputs]);
      const work = `${command} at ${steps.toLocaleString("en")} steps`;
      rows.push(atMost(GOAL, `${work} (${shown(ours)})`, `a bare loop (${shown(bare)})`, ours.time / bare.time));
      const before = smaller.get(command);
      smaller.set(command, { ...ours, steps });
      if (!before) continue;
      const growth = Math.max(ours.time / before.time, ours.megabytes / before.megabytes);
      const beside = `the same at ${before.steps.toLocaleString("en")}`;
      rows.push(atMost(Math.round(LINEAR * steps / before.steps), `${work}, time or memory`, beside, growth));
    }
  }
  return rows;
}

if (import.meta.main) console.table(await benchCassettes(Deno.args.length > 0 ? Deno.args.map(Number) : undefined));
