// `blackbox --version`, and one hook call through a running recorder that syncs the event to disk, each from start to
// exit and beside `node -e 0`.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { freePort } from "../recorder_rig.ts";
import { atMost, interleaved, ms, type Row } from "./row.ts";
import { CLI, openWorkshop, ROOT } from "./workshop.ts";

const ROUNDS = 41;

export async function benchHook(): Promise<Row[]> {
  using shop = openWorkshop();
  const variables = { BLACKBOX_HOME: shop.dir, BLACKBOX_PORT: String(freePort()) };
  const samples = readFileSync(join(ROOT, "tests/samples/hooks/claude-code.jsonl"), "utf8");
  const input = samples.split("\n").find((line) => line.includes('"PreToolUse"'));
  // A hook reads its event from stdin, so all three are started with one there.
  const run = (...args: string[]) => (): Promise<number> => shop.time(args, variables, input);

  await shop.node([CLI, "start"], variables);
  try {
    const [version, hook, bare] = await interleaved(ROUNDS, run(CLI, "--version"), run(CLI, "hook"), run("-e", "0"));
    const recorded = readFileSync(join(shop.dir, "ledger.jsonl"), "utf8").split('"PreToolUse"').length - 1;
    if (recorded !== ROUNDS) throw new Error(`Only ${recorded} of ${ROUNDS} hook calls reached the ledger.`);
    const beside = `node -e 0 (${ms(bare)})`;
    return [
      atMost(1.3, `blackbox --version (${ms(version)})`, beside, version / bare),
      atMost(2, `one hook call from start to exit (${ms(hook)})`, beside, hook / bare),
    ];
  } finally {
    await shop.node([CLI, "stop"], variables);
  }
}
