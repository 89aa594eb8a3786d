import assert from "node:assert/strict";
import { sleep } from "../../../support/chat.ts";
import { modelServer } from "../../../support/model_server.ts";
import { sandbox } from "../../../support/sandbox.ts";
import { agent } from "./support.ts";

const KEY = "9f8e7d6c".repeat(4);

async function reply({ userTexts: [text], headers }) {
  if (text === "slowly") await sleep(1500);
  if (text !== "echo the key") return { text: "Hello." };
  return Response.json({ error: { message: `Incorrect key ${headers.authorization?.slice(7)}` } }, { status: 401 });
}

/** Records the agent with this habit, and hands the test a way to replay it. */
function testHabit(name, habit, check) {
  Deno.test(name, async () => {
    await using model = modelServer(reply);
    using box = sandbox({ ...model.env, OTHER_PROVIDER: KEY });
    const command = ["--", "node", agent("everyday"), habit];
    const { stderr } = await box.blackbox(["record", "--out", "run.json", ...command]);
    const replay = () => box.blackbox(["replay", "run.json", ...command]);
    await check({ box, stderr, cassette: box.read("run.json"), replay });
  });
}

testHabit("the key of a model call inside a tool is not stored", "nested-key", ({ cassette }) => {
  assert.ok(cassette.includes("Incorrect key") && !cassette.includes(KEY));
});

testHabit(
  "a password that is recognized late is masked, and record says where",
  "password-first",
  ({ cassette, stderr }) => {
    assert.doesNotMatch(cassette, /tr0ub4dor/);
    assert.match(stderr, /Credentials are masked at steps 0, 2\./);
  },
);

testHabit("a tool that ran has a step, though the agent exits at once", "exit-at-once", ({ box, cassette }) => {
  assert.equal(cassette.includes('"mail"'), box.exists("sent"));
});

testHabit("a client's timeout error, which names the host, replays", "timeout", async ({ replay }) => {
  const { code, stderr } = await replay();
  assert.equal(code, 0, stderr);
});

testHabit("a token count that is now 0 points to --usage", "usage", async ({ replay }) => {
  assert.match((await replay()).stderr, /--usage/);
});

testHabit("--update does not replace a good cassette by one of a refused key", "apology", async ({ box, cassette }) => {
  await box.blackbox(["test", ".", "--update", "--", "node", agent("everyday"), "apology"], {
    env: { PROMPT: "echo the key" },
  });
  assert.ok(box.read("run.json") === cassette);
});
