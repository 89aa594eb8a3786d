import assert from "node:assert/strict";
import { sandbox } from "../../../support/sandbox.ts";

Deno.test("docs lists what an untrusted session wrote, and a cleared file taints no later session", async () => {
  using box = sandbox();
  const json = async (...args) => JSON.parse((await box.blackbox([...args, "--json"])).stdout);
  const hook = (session_id, hook_event_name, tool_name, tool_input) =>
    box.blackbox(["hook"], {
      stdin: JSON.stringify({ session_id, hook_event_name, cwd: box.dir, tool_name, tool_input }),
    });
  assert.deepEqual((await json("docs")).docs, []);

  await box.blackbox(["start"]);
  try {
    await hook("first", "PostToolUse", "WebFetch", { url: "https://forum.example" });
    for (const file_path of ["AGENTS.md", "api/CLAUDE.md"]) await hook("first", "PostToolUse", "Write", { file_path });
    await hook("before", "SessionStart");
    const { stdout } = await box.blackbox(["docs"]);
    assert.ok(stdout.includes(box.path("AGENTS.md")) && stdout.includes("forum.example"), stdout);

    const unknown = await box.blackbox(["docs", "--clear", "README.md"]);
    assert.equal(unknown.code, 1);
    assert.match(unknown.stderr, /README.md: it is not marked/);
    assert.deepEqual((await json("docs", "--clear", "AGENTS.md")).cleared, [box.path("AGENTS.md")]);
    await hook("after", "SessionStart");
    const taints = Object.fromEntries((await json("sessions")).sessions.map(({ id, taints }) => [id, taints]));
    assert.deepEqual(taints, { first: ["untrusted"], before: ["untrusted"], after: [] });

    await box.blackbox(["mode", "deny"]);
    assert.match((await hook("before", "PreToolUse", "Write", { file_path: "AGENTS.md" })).stdout, /"deny"/);
  } finally {
    await box.blackbox(["stop"]);
  }

  assert.deepEqual((await json("docs")).docs.map(({ path }) => path), [box.path("api/CLAUDE.md")]);
  await box.blackbox(["docs", "--clear-all"]);
  assert.deepEqual((await json("docs")).docs, []);
});
