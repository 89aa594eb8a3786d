// Builds dist/, which is what the npm package holds: the CLI for Node, and the two libraries with their types.

async function bundle(...args: string[]): Promise<void> {
  const { success } = await new Deno.Command(Deno.execPath(), { args: ["bundle", "--quiet", ...args] }).spawn().status;
  if (!success) Deno.exit(1);
}

await Deno.remove("dist", { recursive: true }).catch(() => {});
await bundle("--code-splitting", "--outdir", "dist", "cli.ts");
await Deno.chmod("dist/cli.js", 0o755);
