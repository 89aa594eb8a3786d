import type { Message, ModelRequest } from "../cassette/messages.ts";
import { type Difference, differences } from "../core/difference.ts";
import type { Json } from "../core/json.ts";
import type { Call } from "./calls.ts";
import { countsDespite, type Ignore } from "./ignore.ts";
import { asTranscripts } from "./transcript.ts";

/** Compares what was recorded, on the left, with what the agent does now. */
export class Comparer {
  #counts: (difference: Difference) => boolean;
  // Each request repeats the one before, as the same objects, so only its new messages are really compared.
  #matched = new WeakMap<Message, { recorded: Message; at: number }>();

  constructor(ignore: Ignore) {
    this.#counts = countsDespite(ignore);
  }

  *values(recorded: Json | undefined, actual: Json | undefined, path = ""): Generator<Difference> {
    for (const difference of differences(recorded, actual, path)) if (this.#counts(difference)) yield difference;
  }

  *calls(recorded: Call, actual: Call): Generator<Difference> {
    if (recorded.kind === "tool" && actual.kind === "tool") yield* this.values(recorded.args, actual.args, "args");
    if (recorded.kind !== "model" || actual.kind !== "model") return;
    const pair = [recorded.request, actual.request] as const;
    if (recorded.request.api === "transcript") yield* this.values(...asTranscripts(...pair));
    else yield* this.#requests(...pair);
  }

  same(recorded: Call, actual: Call): boolean {
    return this.calls(recorded, actual).next().done === true;
  }

  *#requests(recorded: ModelRequest, actual: ModelRequest): Generator<Difference> {
    for (const field of ["endpoint", "api", "flags"] as const) {
      yield* this.values(recorded[field], actual[field], field);
    }
    yield* this.values(recorded.settings, actual.settings);
    for (let at = 0; at < Math.max(recorded.messages.length, actual.messages.length); at++) {
      const before = recorded.messages[at], now = actual.messages[at];
      const known = now && this.#matched.get(now);
      if (known && known.recorded === before && known.at === at) continue;
      const found = [...this.values(before, now, `messages[${at}]`)];
      if (found.length === 0 && before && now) this.#matched.set(now, { recorded: before, at });
      yield* found;
    }
  }
}
