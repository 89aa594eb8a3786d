import type { Cassette } from "./format.ts";

const WIDTH = 120;
const PIECE_LENGTH = 1 << 16;

/** The text of a cassette file, in pieces. What fits on a line stays on one, so the file reads well in a review. */
export function* serializeCassette({ steps, seal, ...fields }: Cassette): Generator<string> {
  let text = `${JSON.stringify(fields, null, 2).slice(0, -2)},\n  "steps": [`;
  for (const { index, type, timestamp, payload, prevHash, hash } of steps) {
    text += `${index > 0 ? "," : ""}\n    {\n      "index": ${index}, "type": "${type}", "timestamp": ${timestamp},` +
      `\n      "payload": ${indented(payload, "      ")},` +
      `\n      "prevHash": ${JSON.stringify(prevHash)},\n      "hash": "${hash}"\n    }`;
    if (text.length < PIECE_LENGTH) continue;
    yield text;
    text = "";
  }
  yield `${text}\n  ],\n  "seal": "${seal}"\n}\n`;
}

function indented(value: unknown, indent: string): string {
  const flat = JSON.stringify(value) ?? "null";
  if (typeof value !== "object" || value === null || flat.length <= Math.max(2, WIDTH - indent.length)) return flat;
  const inner = `${indent}  `;
  if (Array.isArray(value)) {
    if (value.every((item) => typeof item === "number")) return flat;
    return `[\n${value.map((item) => inner + indented(item, inner)).join(",\n")}\n${indent}]`;
  }
  const fields = Object.entries(value).filter(([, field]) => field !== undefined);
  const lines = fields.map(([key, field]) => `${inner}${JSON.stringify(key)}: ${indented(field, inner)}`);
  return `{\n${lines.join(",\n")}\n${indent}}`;
}
