import assert from "node:assert/strict";
import { fileText, sealed, tripSteps } from "../../../support/cassettes.ts";
import { sandbox } from "../../../support/sandbox.ts";

const TRIP = sealed(tripSteps({ answer: "Lisbon: 24°C and sunny beats Oslo's rain." }));
const STORM = sealed(tripSteps({ lisbon: { tempC: 9, sky: "storm" }, answer: "Neither is great." }), {
  id: "storm",
  parentId: "trip",
  forkedAt: 3,
});

function withRuns() {
  const box = sandbox();
  box.write("runs/trip.json", fileText(TRIP));
  box.write("runs/storm.json", fileText(STORM));
  box.write("runs/edited.json", fileText(TRIP).replace('"tempC":8', '"tempC":30'));
  return { ...box, all: (...lines) => Promise.all(lines.map((line) => box.blackbox(line.split?.(" ") ?? line))) };
}

Deno.test("inspect gives a line for each step, and one step in full", async () => {
  using box = withRuns();
  const [all, request, beyond] = await box.all(
    ...["", " --step 6", " --step 9"].map((end) => `inspect runs/trip.json${end}`),
  );
  const [, a, b, c] = TRIP.steps.map(({ hash }) => hash.slice(0, 8));
  assert.ok(all.stdout.includes(`
   1  model_output    ${a}  Model → tool_calls: get_weather, get_weather
   2  tool_call       ${b}  Tool called: get_weather
   3  tool_result     ${c}  Tool result: get_weather → ok
`));
  assert.ok(request.stdout.includes(TRIP.steps[6].hash));
  assert.match(request.stdout, /The whole request[^]*Lisbon or Oslo\?[^]*sunny/);
  assert.equal(beyond.code, 1);
  assert.match(beyond.stderr, /has steps 0–8/);
});

Deno.test("diff shows the changed value and what it did to the outcome", async () => {
  using box = withRuns();
  const [text, json] = await box.all(
    "diff runs/trip.json runs/storm.json",
    "diff --child runs/trip.json runs/trip.json --json",
  );
  assert.equal(
    text.stdout,
    `First divergence at index 3
  changed value (result):
    parent: {"tempC":24,"sky":"sunny"}
    child:  {"tempC":9,"sky":"storm"}

Outcome:        same final status (success), but the final answer changed
  parent answer: Lisbon: 24°C and sunny beats Oslo's rain.
  child answer:  Neither is great.
`,
  );
  assert.equal(JSON.parse(json.stdout).identical, true);
});

Deno.test("usage is shown only beside the recording that it belongs to", async () => {
  using box = withRuns();
  const steps = { 1: { inputTokens: 100, outputTokens: 20, durationMs: 1500 }, 3: { durationMs: 40 } };
  for (const name of ["trip", "storm"]) {
    box.write(`runs/${name}.usage.json`, { schema: "blackbox.usage/v1", seal: TRIP.seal, steps });
  }
  const [own, stale, diff] = await box.all(
    "inspect runs/trip.json",
    "inspect runs/storm.json",
    "diff runs/trip.json runs/storm.json",
  );
  assert.match(
    own.stdout,
    /get_weather {2}\(100 tokens in, 20 out, 1\.5 s\)[^]*ok {2}\(40 ms\)[^]*Usage: +100 tokens in/,
  );
  assert.doesNotMatch(stale.stdout, /tokens/);
  assert.match(stale.stderr, /storm\.usage\.json does not belong to this recording/);
  assert.match(diff.stdout, /parent: 100 tokens in, 20 out, 1\.5 s\n {2}child: {2}not recorded/);
});

Deno.test("verify passes a sound cassette, names the first bad step, and refuses a ledger's flags", async () => {
  using box = withRuns();
  const [good, bad, json, keyed] = await box.all(
    "verify --trace runs/trip.json",
    "verify runs/edited.json",
    "verify runs/edited.json --json",
    "verify runs/trip.json --key k.pem",
  );
  assert.deepEqual([good.code, bad.code, json.code, keyed.code], [0, 1, 1, 2]);
  assert.match(good.stdout, /PASS {2}runs\/trip.json \(9 steps, success\)/);
  assert.match(bad.stdout, /FAIL {2}runs\/edited.json: step 5 does not match its hash/);
  assert.deepEqual([JSON.parse(json.stdout).ok, JSON.parse(json.stdout).step], [false, 5]);
});

Deno.test("assert reports every expectation that fails, and fails on a broken chain", async () => {
  using box = withRuns();
  const [good, bad, broken, misspelt] = await box.all(
    "assert runs/trip.json --expect-status success --expect-tools get_weather,get_weather",
    ["assert", "runs/storm.json", "--expect-status", "success", "--expect-tools", "", "--expect-final-answer", ""],
    "assert runs/edited.json --expect-status success",
    "assert runs/trip.json --expect-failure-reason crash",
  );
  assert.deepEqual([good.code, bad.code, broken.code, misspelt.code], [0, 1, 1, 2]);
  assert.match(
    bad.stdout,
    /misses 2 of 3[^]*expected: ""\n +actual: +"Neither is great."[^]*expected: \[\]\n +actual: +\["get_/,
  );
});

Deno.test("list puts forks under their parents, and names the files that it cannot read", async () => {
  using box = withRuns();
  box.write("runs/package.json", { name: "x" });
  box.write("runs/trip.usage.json", {});
  box.write("runs/loop.json", sealed([], { id: "loop", parentId: "loop" }));
  const [text, json] = await box.all("list runs", "list --dir runs --json");
  assert.match(
    text.stdout,
    /\ntrip +9 +success +get_weather, get_weather +2026-01-01 00:00 +trip.json\n└ storm \(fork at 3\)/,
  );
  assert.match(text.stdout, /Skipped 2 files:\n {2}edited.json: step 5 .*\n {2}package.json: .*not a cassette/);
  assert.deepEqual(JSON.parse(json.stdout).cassettes.map(({ id }) => id), ["trip", "storm", "loop"]);
});

Deno.test("control characters from a cassette never reach the terminal, or start a line", async () => {
  using box = withRuns();
  const nasty = "\x1b[2J\x9b\r\nFORGED\u202e";
  const steps = JSON.parse(
    JSON.stringify(tripSteps({ answer: nasty })).replaceAll('"get_weather"', JSON.stringify(nasty)),
  );
  box.write("runs/nasty.json", sealed(steps, { id: nasty, parentId: nasty, createdAt: nasty }));
  const outputs = await box.all(
    "inspect runs/nasty.json",
    "inspect runs/nasty.json --step 2",
    "list runs",
    "diff runs/trip.json runs/nasty.json",
    "assert runs/nasty.json --expect-tools a",
  );
  for (const { stdout } of outputs) {
    assert.match(stdout, /FORGED/);
    for (const raw of ["\x1b", "\x9b", "\r", "\u202e", "\nFORGED"]) assert.ok(!stdout.includes(raw), stdout);
  }
});
