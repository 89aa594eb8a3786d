import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { INSTRUCTIONS, QUESTION } from "../../../../examples/trip.mjs";
import { assertCassette } from "../../../../mod.ts";
import { ROOT, sandbox } from "../../../support/sandbox.ts";

const line = (type, content) => JSON.stringify({ type, sessionId: "s", message: { role: type, content } });
const SESSION = ['{"type":"summary","leafUuid":"x"}', line("user", "Hi"), line("assistant", "Hello")].join("\r\n");
const importing = (from, name, out) => ["import", "--from", from, "--in", name, "--out", out];

Deno.test("import writes a cassette that verifies, and says what it left out", async () => {
  using box = sandbox();
  box.write("s.jsonl", `\ufeff${SESSION}`);
  const { stdout } = await box.blackbox(importing("claude-code", "s.jsonl", "runs/session.json"));
  assert.match(
    stdout,
    /wrote runs\/session.json \(3 steps, success\)\nLeft out 1 line:\n +1 {2}not a message \(type summary\) {2}line 1/,
  );
  assertCassette(box.read("runs/session.json"), { finalAnswer: "Hello" });
  assert.equal(box.readJson("runs/session.json").id, "session");
});

Deno.test("an import that fails leaves every file as it was", async () => {
  using box = sandbox();
  box.write("s.jsonl", SESSION);
  box.write("conflict.jsonl", `${SESSION}\n<<<<<<< HEAD\n`);
  box.write("notes.json", "my notes");
  await box.blackbox(importing("claude-code", "s.jsonl", "out.json"));
  const files = () => readdirSync(box.dir).map((name) => [name, box.read(name)]);
  const before = files();
  const refusals = [
    [importing("claude-code", "conflict.jsonl", "out.json"), /line 4 is a git conflict marker/],
    [importing("claude-code", "s.jsonl", "s.jsonl"), /it is the transcript/],
    [importing("claude-code", "s.jsonl", "notes.json"), /not a cassette/],
    [importing("chat-json", "s.jsonl", "out.json"), /--from claude-code/],
    [importing("claude-code", "none.jsonl", "out.json"), /no such file/],
    [["inspect", "s.jsonl"], /it is a Claude Code session, not a cassette/],
  ];
  await Promise.all(refusals.map(async ([args, words]) => {
    const { code, stderr } = await box.blackbox(args);
    assert.equal(code, 1);
    assert.match(stderr, words);
  }));
  assert.deepEqual(files(), before);
});

Deno.test("an agent on the real SDK replays an imported chat, and fails on another prompt", async () => {
  using box = sandbox();
  const call = {
    id: "call_a1B2c3D4e5",
    type: "function",
    function: { name: "get_weather", arguments: '{"city":"Oslo"}' },
  };
  box.write("chat.json", [
    { role: "system", content: INSTRUCTIONS },
    { role: "user", content: QUESTION },
    { role: "assistant", content: null, tool_calls: [call] },
    { role: "tool", tool_call_id: call.id, content: '{"tempC":31,"sky":"clear"}' },
    { role: "assistant", content: "Oslo." },
  ]);
  await box.blackbox(importing("chat-json", "chat.json", "run.json"));
  const replay = ["replay", "run.json", "--", "node", join(ROOT, "examples/openai-agent.mjs")];
  const [same, other] = await Promise.all([box.blackbox(replay), box.blackbox([...replay, "Rome?"])]);
  assert.deepEqual([same.code, same.stdout], [0, "Oslo.\n"], same.stderr);
  assert.equal(other.code, 1);
  assert.match(other.stderr, /Rome\?/);
});

Deno.test("demo writes a booking and a failing run", async () => {
  using box = sandbox();
  await Promise.all([box.blackbox(["demo"]), box.blackbox(["demo", "--scenario", "error", "--out-dir", "one"])]);
  assertCassette(box.read("traces/demo-success.json"), { status: "success", tools: ["search", "calendar", "booking"] });
  assertCassette(box.read("traces/demo-error.json"), { reason: "unknown_tool" });
  assert.deepEqual(readdirSync(box.path("one")), ["demo-error.json"]);
});

Deno.test("check passes, and writes files only when asked to", async () => {
  using box = sandbox();
  const [plain, kept] = await Promise.all([
    box.blackbox(["check"]),
    box.blackbox(["check", "--out-dir", "kept", "--json"]),
  ]);
  assert.match(plain.stdout, /✓ PASS/);
  assert.deepEqual(readdirSync(box.dir), ["kept"]);
  assert.deepEqual(JSON.parse(kept.stdout).written, ["kept/check.json", "kept/check-fork.json"]);
  assert.equal(box.readJson("kept/check-fork.json").forkedAt, 3);
});
