/** Hex SHA-256 of bytes, or of a text's UTF-8 form. */
export type Hasher = (data: string | Uint8Array) => string;

const primes: number[] = [];
for (let n = 2; primes.length < 64; n++) if (primes.every((prime) => n % prime)) primes.push(n);

const fractionBits = (root: number): number => (root % 1) * 2 ** 32;
const INITIAL = Int32Array.from(primes.slice(0, 8), (prime) => fractionBits(Math.sqrt(prime)));
const ROUND = Int32Array.from(primes, (prime) => fractionBits(Math.cbrt(prime)));

const rotate = (word: number, bits: number): number => word >>> bits | word << 32 - bits;

/** SHA-256 (FIPS 180-4) for any runtime. Web Crypto's is async and, on short texts, slower. The CLI uses the host's. */
export const sha256: Hasher = (data) => {
  const bytes = typeof data === "string" ? new TextEncoder().encode(data) : data;
  const padded = new Uint8Array(Math.ceil((bytes.length + 9) / 64) * 64);
  const view = new DataView(padded.buffer);
  padded.set(bytes);
  padded[bytes.length] = 0x80;
  view.setBigUint64(padded.length - 8, BigInt(bytes.length * 8));

  const state = INITIAL.slice();
  const words = new Int32Array(64);
  for (let block = 0; block < padded.length; block += 64) {
    let a = state[0]!, b = state[1]!, c = state[2]!, d = state[3]!;
    let e = state[4]!, f = state[5]!, g = state[6]!, h = state[7]!;
    for (let i = 0; i < 64; i++) {
      if (i < 16) words[i] = view.getInt32(block + i * 4);
      else {
        const x = words[i - 15]!, y = words[i - 2]!;
        words[i] = words[i - 16]! + (rotate(x, 7) ^ rotate(x, 18) ^ x >>> 3) + words[i - 7]! +
          (rotate(y, 17) ^ rotate(y, 19) ^ y >>> 10);
      }
      const first = h + (rotate(e, 6) ^ rotate(e, 11) ^ rotate(e, 25)) + (e & f ^ ~e & g) + ROUND[i]! + words[i]! | 0;
      const second = (rotate(a, 2) ^ rotate(a, 13) ^ rotate(a, 22)) + (a & b ^ a & c ^ b & c) | 0;
      h = g, g = f, f = e, e = d + first | 0, d = c, c = b, b = a, a = first + second | 0;
    }
    [a, b, c, d, e, f, g, h].forEach((word, i) => state[i]! += word);
  }
  return Array.from(state, (word) => (word >>> 0).toString(16).padStart(8, "0")).join("");
};
