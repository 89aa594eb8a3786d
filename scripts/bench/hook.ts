// One hook call from start to exit, through a running recorder that syncs the event to disk, beside `node -e 0`.
// Alone: deno task build && deno run -A scripts/bench/hook.ts
import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

const ROOT = join(import.meta.dirname!, "../..");
const ROUNDS = 41;
const GOAL = 2;

interface Row {
  work: string;
  beside: string;
  goal: string;
  ratio: number;
  holds: boolean;
}

const median = (times: number[]): number => times.toSorted((a, b) => a - b)[times.length >> 1]!;

function freePort(): number {
  using listener = Deno.listen({ hostname: "127.0.0.1", port: 0 });
  return listener.addr.port;
}

export async function benchHook(): Promise<Row> {
  const home = mkdtempSync(join(tmpdir(), "blackbox-bench-"));
  const env = { PATH: Deno.env.get("PATH"), HOME: home, BLACKBOX_HOME: home, BLACKBOX_PORT: String(freePort()) };
  const cli = join(ROOT, "dist/cli.js");
  const samples = await Deno.readTextFile(join(ROOT, "tests/samples/hooks/claude-code.jsonl"));
  const input = samples.split("\n").find((line) => line.includes('"PreToolUse"'));
  const time = (...args: string[]): number => {
    const start = performance.now();
    const { status, stderr } = spawnSync("node", args, { env, input });
    if (status !== 0) throw new Error(`node ${args.join(" ")} failed: ${stderr}`);
    return performance.now() - start;
  };

  try {
    time(cli, "start");
    const rounds = Array.from({ length: ROUNDS }, () => [time(cli, "hook"), time("-e", "0")] as const);
    const recorded = readFileSync(join(home, "ledger.jsonl"), "utf8").split('"PreToolUse"').length - 1;
    if (recorded !== ROUNDS) throw new Error(`Only ${recorded} of ${ROUNDS} hook calls reached the ledger.`);
    const [hook, bare] = [median(rounds.map(([ms]) => ms)), median(rounds.map(([, ms]) => ms))];
    return {
      work: `one hook call from start to exit (${hook.toFixed(0)} ms)`,
      beside: `node -e 0 (${bare.toFixed(0)} ms)`,
      goal: `at most ${GOAL}×`,
      ratio: hook / bare,
      holds: hook / bare <= GOAL,
    };
  } finally {
    time(cli, "stop");
    rmSync(home, { recursive: true, force: true });
  }
}

if (import.meta.main) console.log(await benchHook());
