import assert from "node:assert/strict";
import { canonical } from "../../src/core/canonical.ts";
import { sha256 } from "../../src/core/sha256.ts";
import { VERSION } from "../../src/core/version.ts";
import { shellQuote } from "../../src/core/words.ts";
import { nativeSha256 } from "../../src/host/sha256.ts";
import { ROOT, sandbox } from "../support/sandbox.ts";
import { fc } from "../support/seeded.ts";

Deno.test("the portable SHA-256 agrees with the runtime's at every length", () => {
  const data = fc.oneof(fc.uint8Array({ maxLength: 300, size: "max" }), fc.string({ unit: "binary", size: "medium" }));
  fc.assert(fc.property(data, (data) => sha256(data) === nativeSha256(data)), { numRuns: 500 });
});

Deno.test("the canonical form sorts keys by UTF-16 unit, and writes numbers and strings as RFC 8785 does", () => {
  const value = { "\ufb33": 1, "😀": [1e21, 1e-7, -0, 4.50], 10: "\u000f\n/", 9: null, gone: undefined };
  assert.equal(canonical(value), '{"10":"\\u000f\\n/","9":null,"😀":[1e+21,1e-7,0,4.5],"\ufb33":1}');
});

Deno.test("a quoted word reaches a program just as it was", async () => {
  using box = sandbox();
  const words = ["it's", "$HOME `id`", "a\nb", "", "*"];
  const { stdout } = await box.run(["sh", "-c", `printf '%s|' ${words.map(shellQuote).join(" ")}`]);
  assert.equal(stdout, `${words.join("|")}|`);
});

Deno.test("the version is the same everywhere", () => {
  for (const file of ["deno.json", "package.json"]) {
    assert.equal(JSON.parse(Deno.readTextFileSync(`${ROOT}/${file}`)).version, VERSION);
  }
});
