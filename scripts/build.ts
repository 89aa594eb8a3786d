// Builds dist/, which is what the npm package holds: the CLI for Node, and the two libraries with their types.
import { stop, transform } from "esbuild";

async function bundle(...args: string[]): Promise<void> {
  const { success } = await new Deno.Command(Deno.execPath(), { args: ["bundle", "--quiet", ...args] }).spawn().status;
  if (!success) Deno.exit(1);
}

/** Node takes longer to start its ES module loader than the CLI takes to answer a hook. */
async function toCommonJs(path: string): Promise<void> {
  const { code } = await transform(await Deno.readTextFile(path), {
    format: "cjs",
    target: "node20",
    supported: { "dynamic-import": false },
    define: { "import.meta.url": "__filename" },
  });
  await Deno.writeTextFile(path, code);
}

async function buildCli(): Promise<void> {
  await bundle("--code-splitting", "--outdir", "dist", "cli.ts");
  for await (const { name } of Deno.readDir("dist")) if (name.endsWith(".js")) await toCommonJs(`dist/${name}`);
  await Deno.writeTextFile("dist/package.json", '{ "type": "commonjs" }\n');
  await Deno.chmod("dist/cli.js", 0o755);
}

async function buildLibrary(name: string, entry: string, platform: string): Promise<void> {
  await bundle("--declaration", "--minify", "--platform", platform, "--output", `dist/lib/${name}.js`, entry);
  await Deno.writeTextFile("dist/lib/package.json", '{ "type": "module" }\n');
}

await Deno.remove("dist", { recursive: true }).catch(() => {});
await Promise.all([
  buildCli(),
  buildLibrary("sdk", "sdk.ts", "browser"),
  buildLibrary("mod", "mod.ts", "browser"),
  buildLibrary("testing", "src/testing/with_cassette.ts", "deno"),
]);
await stop();
