import assert from "node:assert/strict";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { Ajv2020 } from "ajv/dist/2020.js";
import { ledgerBox, readsEnv, sendsKey } from "../../../support/recorder.ts";
import { CLI } from "../../../support/sandbox.ts";

async function withClient(box, flags, use) {
  const client = new Client({ name: "test", version: "1" });
  await client.connect(
    new StdioClientTransport({ command: CLI[0], args: [CLI[1], "serve-mcp", ...flags], env: box.env }),
  );
  try {
    await use(client, (await client.listTools()).tools);
  } finally {
    await client.close();
  }
}

Deno.test("the official MCP client lists and calls every tool, and each result fits its outputSchema", async () => {
  await using box = ledgerBox();
  await box.take(readsEnv(), sendsKey());
  await box.close();
  await box.blackbox(["start"]);

  await withClient(box, ["--admin"], async (client, tools) => {
    const names = ["capabilities", "status", "rules", "sessions", "records"];
    assert.deepEqual(tools.map(({ name }) => name), names.map((name) => `blackbox_${name}`));
    for (const { name, annotations, outputSchema } of tools) {
      const { structuredContent, content } = await client.callTool({ name });
      assert.ok(new Ajv2020({ allowUnionTypes: true }).validate(outputSchema, structuredContent), name);
      assert.deepEqual([JSON.parse(content[0].text), annotations.readOnlyHint], [structuredContent, true]);
    }
    const records = (input) => client.callTool({ name: "blackbox_records", arguments: input });
    const { structuredContent: page } = await records({ session: "s1", after: 3, limit: 1 });
    assert.deepEqual(page.records.map(({ rule }) => rule), ["secret-egress"]);
    const { isError, content } = await records({ kind: "nope" });
    assert.deepEqual([isError, /kind/.test(content[0].text)], [true, true]);
  });

  await withClient(box, [], async (client, tools) => {
    assert.deepEqual(tools.map(({ name }) => name), ["blackbox_capabilities", "blackbox_status", "blackbox_rules"]);
    await assert.rejects(client.callTool({ name: "blackbox_records" }), /Unknown tool/);
    assert.equal((await client.callTool({ name: "blackbox_status" })).structuredContent.recording, true);
  });
});

Deno.test("serve-mcp answers bad lines with errors, says when the recorder is down, and ends with its input", async () => {
  await using box = ledgerBox();
  const call = { jsonrpc: "2.0", id: 2, method: "tools/call", params: { name: "blackbox_status" } };
  const lines = [
    "{oops",
    "",
    "[]",
    '{"method":"notifications/initialized"}',
    '{"id":0,"method":"nope"}',
    JSON.stringify(call),
  ];
  const { code, stdout } = await box.blackbox(["serve-mcp"], { stdin: lines.join("\r\n") });
  const answers = stdout.trim().split("\n").map((line) => JSON.parse(line));
  assert.deepEqual(answers.map(({ id, error }) => [id, error?.code]), [[null, -32700], [null, -32600], [0, -32601], [
    2,
    undefined,
  ]]);
  assert.deepEqual([code, answers[3].result.isError], [0, true]);
  assert.match(answers[3].result.content[0].text, /Run blackbox start/);
});
