import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { readLines } from "../../src/host/lines.ts";
import { sandbox } from "../support/sandbox.ts";

// U+0A0A holds the byte of a newline twice in UTF-16, and the long line is over one chunk.
const LINES = ["{first}", "", "\u0a0a\u0100 é 😀", "€".repeat(700_000), "last"];

Deno.test("lines read alike in every encoding and with either line ending", () => {
  using box = sandbox();
  const utf16 = (text) => Buffer.from(text, "utf16le");
  for (const encode of [Buffer.from, utf16, (text) => utf16(text).swap16()]) {
    for (const text of [LINES.join("\n"), `\ufeff${LINES.join("\r\n")}\r\n`]) {
      assert.deepEqual([...readLines(box.write("f", encode(text)), { strict: true })], LINES);
    }
  }
  assert.deepEqual([...readLines(box.write("f", ""))], []);
});

Deno.test("bytes that are not text are an error only when strict, and never on a cut-off last line", () => {
  using box = sandbox();
  const path = box.write("f", Uint8Array.of(97, 10, 0xe9, 10));
  assert.deepEqual([...readLines(path)], ["a", "\ufffd"]);
  assert.throws(() => [...readLines(path, { strict: true })], /line 2 is not UTF-8/);
  assert.deepEqual([...readLines(box.write("f", Uint8Array.of(97, 10, 0xe2, 0x82)), { strict: true })], [
    "a",
    "\ufffd",
  ]);
});
