import { join } from "node:path";

export const ROOT: string = join(import.meta.dirname!, "../..");
export const CLI: string = join(ROOT, "dist/cli.js");
export const STOPWATCH: string = join(import.meta.dirname!, "stopwatch.cjs");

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
      Number(await shop.node([STOPWATCH, "exit", stdin, ...args], variables)),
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
