import assert from "node:assert/strict";
import { gzipSync } from "node:zlib";
import { decodeText } from "../../src/core/decode_text.ts";
import { tryParse } from "../../src/core/json.ts";
import { parseJson } from "../../src/core/parse_json.ts";
import { fc } from "../support/seeded.ts";

const FAULTS = [
  [" \n", "it is empty"],
  ['{\n"a": [1,\n', "cut off: the JSON stops unfinished at line 2"],
  ['{\n"a": "hal', "cut off: the JSON stops unfinished at line 2"],
  ['{\n"a": tr', "cut off"],
  ['{\n<<<<<<< HEAD\n"a": 1\n=======\n"a": 2\n>>>>>>> main\n}', "line 2 is a git conflict marker"],
  [
    "version https://git-lfs.github.com/spec/v1\noid sha256:4d7a\nsize 12\n",
    "line 1 shows that it is a Git LFS pointer",
  ],
  ["<!DOCTYPE html>\n<html>", "HTML or XML"],
  ['{"a":1}\n{"a":2}\n', "line 2 starts a second JSON document"],
  ['{"a": 1,\n "\\u0061": 2}', "line 2 repeats the key"],
  ['{"a": 1,\n}', 'line 2 has "}" in place of a key'],
  ["// note\n{}", "line 1 has a comment"],
  ['["a\nb"]', "line 1 has a string with a line break"],
  ["[1e999]", "number out of range"],
  ["[".repeat(1001) + "]".repeat(1001), "more than 1000 deep"],
];

for (const [text, words] of FAULTS) {
  Deno.test(`a bad file is named for what it is: ${words} (${text.length} characters)`, () => {
    assert.throws(
      () => parseJson(text, "f.json"),
      ({ message }) => message.includes(words) && message.includes("f.json"),
    );
  });
}

Deno.test("comments and trailing commas are allowed on request, and strings keep theirs", () => {
  const text = '\ufeff// a "quote\r\n[{"url": "http://x/*y*/,]", /* two\nlines */ "n": [1, 2, // last\n],},]';
  assert.deepEqual(parseJson(text, "f", { comments: true }), [{ url: "http://x/*y*/,]", n: [1, 2] }]);
  assert.throws(() => parseJson("/* a\nb */ [,]", "f", { comments: true }), /line 2/);
  assert.throws(() => parseJson("[1] /* open", "f", { comments: true }), /comment/);
});

Deno.test("damaged JSON gives what JSON.parse gives, or an error with a line", () => {
  const piece = fc.constantFrom("", '"', "\\", ",", ":", "]", "}", "[", "{", "\n", "/", "1", "\0");
  fc.assert(
    fc.property(fc.json(), fc.nat(), fc.nat(2), piece, (json, nth, cut, added) => {
      const at = nth % (json.length + 1);
      const text = json.slice(0, at) + added + json.slice(at + cut);
      let value;
      try {
        value = parseJson(text, "f");
      } catch ({ message }) {
        return assert.match(message, tryParse(text) === undefined ? /line \d|empty/ : /repeats the key|out of range/);
      }
      assert.deepEqual(value, JSON.parse(text));
      assert.deepEqual(parseJson(text, "f", { comments: true }), value);
    }),
    { numRuns: 2000 },
  );
});

Deno.test("bytes that are not text are named, with their line", () => {
  assert.throws(() => decodeText(Uint8Array.of(97, 10, 0xe9, 97), "f"), /line 2 is not UTF-8/);
  assert.throws(() => decodeText(Uint8Array.of(97, 10, 0xe2, 0x82), "f"), /cut off .* line 2/);
  assert.throws(() => decodeText(gzipSync("{}"), "f"), /gzip/);
});
