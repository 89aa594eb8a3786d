import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "../support/sandbox.ts";

Deno.test("each row of the table of what is supported names a test that exists", () => {
  const [table] = readFileSync(join(ROOT, "docs/supported.md"), "utf8").match(/^(\|.*\n)+/m);
  const rows = table.trim().split("\n").slice(2);
  assert.ok(rows.length > 0);
  for (const row of rows) {
    const [, file] = row.match(/`(\S+_test\.ts)` +\|$/) ?? [];
    assert.ok(file && existsSync(join(ROOT, "tests", file)), row);
  }
});
