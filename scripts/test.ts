// Builds the package, runs the tests and the examples in doc comments, and closes with one line of totals.
// Arguments go to `deno test`, so `deno task test tests/engine` runs one folder.

async function deno(...args: string[]): Promise<boolean> {
  return (await new Deno.Command(Deno.execPath(), { args }).spawn().status).success;
}

const totals = { passed: 0, failed: 0, skipped: 0 };

async function test(...args: string[]): Promise<boolean> {
  const report = await Deno.makeTempFile({ suffix: ".xml" });
  const success = await deno("test", "-A", `--junit-path=${report}`, ...args);
  for (const testCase of (await Deno.readTextFile(report)).split("<testcase ").slice(1)) {
    totals[/<(?:failure|error)\b/.test(testCase) ? "failed" : /<skipped\b/.test(testCase) ? "skipped" : "passed"]++;
  }
  await Deno.remove(report);
  return success;
}

if (!await deno("run", "-A", "scripts/build.ts")) Deno.exit(1);
const everything = Deno.args.length === 0;
const results = [await test("--no-check", "--parallel", ...everything ? ["tests"] : Deno.args)];
if (everything) results.push(await test("--doc", "mod.ts", "sdk.ts"));

console.log(`${totals.passed} passed, ${totals.failed} failed, ${totals.skipped} skipped`);
Deno.exit(results.every(Boolean) ? 0 : 1);
