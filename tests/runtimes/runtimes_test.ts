import assert from "node:assert/strict";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { blackbox } from "../../sdk.ts";
import { modelServer } from "../support/model_server.ts";
import { onPath, testProgram, testWith } from "../support/needs.ts";
import { ROOT, sandbox } from "../support/sandbox.ts";
import { AGENTS } from "./programs/agents.mjs";

const program = (name) => join(import.meta.dirname, "programs", name);
const [SOURCE, BUILT] = ["sdk.ts", "dist/lib/sdk.js"].map((path) => pathToFileURL(join(ROOT, path)).href);
const script = (sdk, path, ...flags) => path && ((task, url) => [path, ...flags, program("main.mjs"), sdk, task, url]);

const worker = (flags, more = {}) => (task, url) => [
  "node",
  program("workerd.mjs"),
  program("worker.mjs"),
  flags,
  String(new URLSearchParams({ task, url, ...more })),
];

const RUNTIMES = {
  Deno: script(SOURCE, Deno.execPath(), "run", "-A"),
  "the Node on PATH": script(BUILT, onPath("node")),
  "Node 24": script(BUILT, testProgram("node")),
  Bun: script(SOURCE, testProgram("bun")),
  workerd: testProgram("workerd") && worker("nodejs_compat"),
};

/** For each agent: what it says before the sky, how many model calls it makes, and how many steps they leave. */
const EXPECTED = {
  plain: ["It is", 2, 7],
  streamed: ["24°C ☀ and", 2, 7],
  values: ["0 7 true", 1, 8],
  overlapping: ["abc 210", 4, 17],
  nested: ["beside late", 4, 9],
};

const echoModel = () => modelServer(({ userTexts }) => ({ text: userTexts[0] }));

async function reportOf(running) {
  const { code, stdout, stderr } = await running;
  assert.ok(code === 0 && stdout.startsWith("{"), stdout + stderr);
  return JSON.parse(stdout);
}

async function judge(name, { record, replay, live, liveReplay, scripted, changed }) {
  const [lead, sent, steps] = EXPECTED[name];
  const seen = ({ cassette: _, ...rest }) => ({ name, ...rest });
  assert.deepEqual(seen(record), { name, result: `${lead} sunny`, ran: ["sky"], sent });
  assert.equal(record.cassette.steps.length, steps, name);
  assert.deepEqual(seen(replay), { name, result: `${lead} sunny`, ran: [], sent: 0 });
  assert.deepEqual([live.error, live.result, live.ran, live.sent > 0], [undefined, `${lead} storm`, [], true]);
  assert.deepEqual(seen(liveReplay), { name, result: `${lead} storm`, ran: [], sent: 0 });
  assert.deepEqual(seen(scripted), { name, result: "scripted", ran: [], sent: 0 });
  assert.match(changed.error, /^\[blackbox\] Diverged at step \d/);

  // What one runtime recorded, another replays.
  const bb = blackbox({ mode: "replay", cassette: record.cassette });
  await bb.finish({ result: await AGENTS[name](bb, "http://127.0.0.1", []) });
}

for (const [runtime, command] of Object.entries(RUNTIMES)) {
  testWith(command, "tests/programs", `the SDK records, replays and forks in-process on ${runtime}`, async () => {
    await using model = echoModel();
    using box = sandbox({ DO_NOT_TRACK: "1" });
    const report = await reportOf(box.run(command("runSuite", model.url)));
    for (const name of Object.keys(EXPECTED)) await judge(name, report[name]);
  });

  testWith(command, "tests/programs", `the CLI records, forks and replays an agent on ${runtime}`, async () => {
    await using model = echoModel();
    using box = sandbox({ DO_NOT_TRACK: "1" });
    const run = (...args) => reportOf(box.blackbox([...args, "--", ...command("runUnderCli", model.url)]));
    const sunny = Object.values(EXPECTED).map(([lead]) => `${lead} sunny`);
    const stormy = sunny.with(1, "24°C ☀ and storm");

    assert.deepEqual(await run("record", "--out", "all.json"), { result: sunny, ran: 5 });
    const change = ["--at", "sky:2", "--set", '"storm"', "--live", "--out", "storm.json"];
    assert.deepEqual(await run("fork", "all.json", ...change), { result: stormy, ran: 3 });
    await model.stop();
    assert.deepEqual(await run("replay", "storm.json"), { result: stormy, ran: 0 });
  });
}

testWith(RUNTIMES.workerd, "tests/programs", "on workerd, only a tool that calls the model needs a flag", async () => {
  await using model = echoModel();
  using box = sandbox();
  const withFlag = await reportOf(box.run(worker("nodejs_als", { names: "nested" })("runSuite", model.url)));
  await judge("nested", withFlag.nested);

  const { nested, ...others } = await reportOf(box.run(worker("")("runSuite", model.url)));
  for (const name of Object.keys(EXPECTED)) if (name !== "nested") await judge(name, others[name]);
  assert.match(nested.replay.error, /the agent skipped a model call/);
});
