// verify, diff, inspect and import on long runs, each beside a bare loop over the same files. Both are Node processes.
// Alone: deno task build && deno run -A scripts/bench/cassettes.ts [steps...]
import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { canonical } from "../../src/core/canonical.ts";
import { writeRecording, writeSession } from "./cassette_samples.ts";

const CLI = join(import.meta.dirname!, "../../dist/cli.js");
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

type Row = { work: string; beside: string; goal: string; ratio: number; holds: boolean };
type Cost = { ms: number; megabytes: number };

const median = (figures: number[]): number => figures.toSorted((a, b) => a - b)[figures.length >> 1]!;
const medians = (costs: Cost[]): Cost => ({
  ms: median(costs.map(({ ms }) => ms)),
  megabytes: median(costs.map(({ megabytes }) => megabytes)),
});
const shown = ({ ms, megabytes }: Cost): string => `${ms.toFixed(0)} ms, ${megabytes.toFixed(0)} MB`;
const row = (work: string, beside: string, goal: number, ratio: number): Row => ({
  work,
  beside,
  goal: `at most ${goal}×`,
  ratio,
  holds: ratio <= goal,
});

export async function benchCassettes(sizes: number[] = [10_000, 100_000]): Promise<Row[]> {
  const cwd = mkdtempSync(join(tmpdir(), "blackbox-bench-"));
  const run = (...args: string[]): Cost => {
    rmSync(join(cwd, "out.json"), { force: true });
    const start = performance.now();
    const { status, stderr } = spawnSync("node", ["-r", "./memory.cjs", ...args], {
      cwd,
      stdio: ["ignore", "ignore", "pipe"],
    });
    const ms = performance.now() - start;
    if (status !== 0) throw new Error(`node ${args.join(" ")} failed: ${stderr}`);
    return { ms, megabytes: Number(readFileSync(join(cwd, "memory"), "utf8")) / 1024 };
  };

  const rows: Row[] = [];
  const smaller = new Map<string, Cost & { steps: number }>();
  try {
    writeFileSync(join(cwd, "bare.cjs"), BARE_LOOP);
    writeFileSync(join(cwd, "memory.cjs"), NOTE_MEMORY);
    for (const steps of sizes) {
      await writeRecording(join(cwd, "a.json"), steps, 1e12);
      await writeRecording(join(cwd, "b.json"), steps, 2e12);
      writeSession(join(cwd, "session.jsonl"), steps);
      for (const [command, { args, inputs }] of Object.entries(WORK)) {
        const round = (): [Cost, Cost] => [run(CLI, command, ...args), run("bare.cjs", ...inputs)];
        const rounds = Array.from({ length: steps > 20_000 ? 3 : 7 }, round);
        const [ours, bare] = [medians(rounds.map(([cost]) => cost)), medians(rounds.map(([, cost]) => cost))];
        const work = `${command} at ${steps.toLocaleString("en")} steps`;
        rows.push(row(`${work} (${shown(ours)})`, `a bare loop (${shown(bare)})`, GOAL, ours.ms / bare.ms));
        const before = smaller.get(command);
        smaller.set(command, { ...ours, steps });
        if (!before) continue;
        const growth = Math.max(ours.ms / before.ms, ours.megabytes / before.megabytes);
        const beside = `the same at ${before.steps.toLocaleString("en")}`;
        rows.push(row(`${work}, time or memory`, beside, Math.round(LINEAR * steps / before.steps), growth));
      }
    }
    return rows;
  } finally {
    rmSync(cwd, { recursive: true, force: true });
  }
}

if (import.meta.main) console.table(await benchCassettes(Deno.args.length > 0 ? Deno.args.map(Number) : undefined));
