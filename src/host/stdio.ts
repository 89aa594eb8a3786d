import { Buffer } from "node:buffer";
import fs from "node:fs";
import process from "node:process";
import { codeOf } from "../core/errors.ts";
import { onDeno } from "./process.ts";

export type Stream = "stdout" | "stderr";

const DESCRIPTORS = { stdout: 1, stderr: 2 };

/** Those that are written through the runtime's stream. It takes longer to set up than a short command takes to run. */
const streamed = new Set<Stream>();

export function write(stream: Stream, text: string): void {
  const isDirect = !onDeno && !streamed.has(stream) && !isTerminal(stream);
  const rest = isDirect ? writeDirectly(stream, Buffer.from(text)) : text;
  if (rest.length === 0) return;
  if (!streamed.has(stream)) {
    streamed.add(stream);
    process[stream].on("error", rethrowUnlessLeft);
  }
  process[stream].write(rest);
}

/** Gives back what a full pipe would not take. */
function writeDirectly(stream: Stream, bytes: Uint8Array): Uint8Array {
  try {
    while (bytes.length > 0) bytes = bytes.subarray(fs.writeSync(DESCRIPTORS[stream], bytes));
  } catch (error) {
    if (codeOf(error) === "EAGAIN") return bytes;
    rethrowUnlessLeft(error);
  }
  return bytes.subarray(0, 0);
}

/** A reader such as `head` may leave early, which is no failure of ours. */
function rethrowUnlessLeft(error: unknown): void {
  if (codeOf(error) !== "EPIPE") throw error;
}

export function isTerminal(stream: Stream): boolean {
  if (onDeno) return Deno[stream].isTerminal();
  return fs.fstatSync(DESCRIPTORS[stream]).isCharacterDevice() && process[stream].isTTY === true;
}

/** Deno reads NO_COLOR for us, with no permission needed. */
export function colourIsOff(): boolean {
  return onDeno ? Deno.noColor : Boolean(process.env.NO_COLOR) || process.env.TERM === "dumb";
}
