import { join } from "node:path";

export const ROOT: string = join(import.meta.dirname!, "../..");
export const CLI: string = join(ROOT, "dist/cli.js");

// This process is large and slow to fork, which would add the same time to both sides and so flatter every ratio.
const STOPWATCH = `const [input, ...args] = process.argv.slice(1);
const start = performance.now();
const { status, stderr } = require("node:child_process").spawnSync("node", args, { input, maxBuffer: Infinity });
console.log(performance.now() - start);
if (status !== 0) throw new Error(stderr);`;

/** A throw-away folder that is also HOME, for the processes that a benchmark runs. */
export interface Workshop extends Disposable {
  dir: string;
  /** Runs Node to its end, and gives its stdout. It throws if Node fails. */
  node(args: string[], env?: Record<string, string>): Promise<string>;
  /** Likewise, but gives the milliseconds from its start to its exit. */
  time(args: string[], env?: Record<string, string>, stdin?: string): Promise<number>;
}

export function openWorkshop(): Workshop {
  const dir = Deno.makeTempDirSync({ prefix: "blackbox-bench-" });
  const shop: Workshop = {
    dir,
    time: async (args, variables, stdin = "") =>
      Number(await shop.node(["-e", STOPWATCH, "--", stdin, ...args], variables)),
    async node(args, variables) {
      const env = { PATH: Deno.env.get("PATH")!, HOME: dir, ...variables };
      const { success, stdout, stderr } = await new Deno.Command("node", { args, cwd: dir, clearEnv: true, env })
        .output();
      if (!success) throw new Error(`node ${args.join(" ")} failed:\n${new TextDecoder().decode(stderr)}`);
      return new TextDecoder().decode(stdout);
    },
    [Symbol.dispose]: () => Deno.removeSync(dir, { recursive: true }),
  };
  return shop;
}
