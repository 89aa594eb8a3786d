import process from "node:process";
import { codeOf } from "../core/errors.ts";
import { onDeno } from "./process.ts";

export type Stream = "stdout" | "stderr";

const watched = new Set<Stream>();

export function write(stream: Stream, text: string): void {
  if (!watched.has(stream)) {
    watched.add(stream);
    // A reader such as `head` may leave early, which is no failure of ours.
    process[stream].on("error", (error: unknown) => {
      if (codeOf(error) !== "EPIPE") throw error;
    });
  }
  process[stream].write(text);
}

export function isTerminal(stream: Stream): boolean {
  return onDeno ? Deno[stream].isTerminal() : process[stream].isTTY === true;
}

/** Deno reads NO_COLOR for us, with no permission needed. */
export function colourIsOff(): boolean {
  return onDeno ? Deno.noColor : Boolean(process.env.NO_COLOR) || process.env.TERM === "dumb";
}
