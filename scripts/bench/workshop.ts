import { join } from "node:path";

export const ROOT: string = join(import.meta.dirname!, "../..");
export const CLI: string = join(ROOT, "dist/cli.js");

/** A throw-away folder that is also HOME, for the processes that a benchmark runs. */
export interface Workshop extends Disposable {
  dir: string;
  /** Runs Node to its end, and gives its stdout. It throws if Node fails. */
  node(args: string[], env?: Record<string, string>): Promise<string>;
}

export function openWorkshop(): Workshop {
  const dir = Deno.makeTempDirSync({ prefix: "blackbox-bench-" });
  return {
    dir,
    async node(args, variables) {
      const env = { PATH: Deno.env.get("PATH")!, HOME: dir, ...variables };
      const { success, stdout, stderr } = await new Deno.Command("node", { args, cwd: dir, clearEnv: true, env })
        .output();
      if (!success) throw new Error(`node ${args.join(" ")} failed:\n${new TextDecoder().decode(stderr)}`);
      return new TextDecoder().decode(stdout);
    },
    [Symbol.dispose]: () => Deno.removeSync(dir, { recursive: true }),
  };
}
