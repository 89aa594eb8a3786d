import assert from "node:assert/strict";
import { cliDocs } from "../../scripts/cli_docs.ts";

Deno.test("docs/cli.md says what the command table does", async () => {
  const page = await Deno.readTextFile(new URL("../../docs/cli.md", import.meta.url));
  assert.ok(page.replaceAll("\r\n", "\n") === await cliDocs(), "docs/cli.md is out of date. Run: deno task docs");
});
