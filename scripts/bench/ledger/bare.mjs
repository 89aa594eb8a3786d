// The bare loops that the ledger is measured beside. They run on Node, as the CLI does, and print their milliseconds.
import { Buffer } from "node:buffer";
import crypto from "node:crypto";
import fs from "node:fs";
import process from "node:process";
import readline from "node:readline";

const LOOPS = {
  /** Appends, signs and syncs one line at a time. */
  append(path, lines) {
    const { privateKey } = crypto.generateKeyPairSync("ed25519");
    const file = fs.openSync(path, "a");
    const start = performance.now();
    for (let seq = 0, hash = ""; seq < Number(lines); seq++) {
      const line = JSON.stringify({ seq, prev: hash, text: "x".repeat(400) });
      hash = crypto.createHash("sha256").update(line).digest("hex");
      fs.writeSync(file, `${line} ${crypto.sign(null, Buffer.from(hash, "hex"), privateKey).toString("base64")}\n`);
      fs.fdatasyncSync(file);
    }
    return performance.now() - start;
  },

  /** Checks a ledger's first signatures on one core. Reading and parsing it is not counted. */
  async signatures(path, records) {
    let [key, total] = [undefined, 0];
    for await (const line of readline.createInterface({ input: fs.createReadStream(path) })) {
      const record = JSON.parse(line);
      key ??= crypto.createPublicKey(record.public_key);
      const [hash, sig] = [Buffer.from(record.hash, "hex"), Buffer.from(record.sig, "base64")];
      const start = performance.now();
      if (!crypto.verify(null, hash, key, sig)) throw new Error(`#${record.seq} has a bad signature.`);
      total += performance.now() - start;
      if (record.seq === Number(records)) return total;
    }
    throw new Error(`The ledger has no #${records}.`);
  },
};

const [name, ...args] = process.argv.slice(2);
console.log(await LOOPS[name](...args));
