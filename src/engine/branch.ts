import type { Entry, Reply } from "../cassette/format.ts";
import { BlackboxError } from "../core/errors.ts";
import type { JsonObject } from "../core/json.ts";
import { count, shorten } from "../core/words.ts";
import { type Call, describeCall, isSameKind, type RecordedCall, recordedCalls } from "./calls.ts";
import type { Comparer } from "./comparer.ts";
import type { ForkPoint } from "./fork_point.ts";
import { Matcher } from "./matcher.ts";
import type { Placeholders } from "./placeholders.ts";
import type { Failure } from "./protocol.ts";
import type { SentRequest } from "./request_reader.ts";
import { withCallIds } from "./script.ts";

export interface BranchOptions {
  parent: readonly Entry[];
  point: ForkPoint;
  /** Stands in for the model. Without it, the model is live. */
  script?: Reply[];
  /** `recorded` serves the parent's result for an equal call, and stops at any other. `recorded-first` runs those others. */
  tools?: "live" | "recorded" | "recorded-first";
  /** Another run, whose results are served for calls that the parent never made. */
  alsoRecorded?: readonly Entry[];
  /** Asked before each live model call. A reason stops the fork. */
  vetoLiveCall?: () => string | undefined;
}

/** How a call after the fork point is answered: for real, from an end that is already known, or not at all. */
export type Sequel = { body?: string } | { end: RecordedCall["end"] } | { failure: Failure };

/** The part of a fork that comes after its fork point. */
export class Branch {
  #options: BranchOptions;
  #later: Matcher;
  /** What may answer a call that the parent did not make again, the most fitting last. */
  #known: RecordedCall[];
  #comparer: Comparer;
  #placeholders: Placeholders;
  #replayed: { sent: SentRequest; reply: Reply }[] = [];
  #scripted = 0;

  constructor(options: BranchOptions, copied: RecordedCall[], comparer: Comparer, placeholders: Placeholders) {
    const later = recordedCalls(options.parent).filter(({ index }) => index >= options.point.at);
    this.#options = options;
    this.#later = new Matcher(later, comparer);
    const after = later.filter(({ index }) => index >= options.point.steps.length);
    this.#known = [...recordedCalls(options.alsoRecorded ?? []), ...after, ...copied];
    this.#comparer = comparer;
    this.#placeholders = placeholders;
  }

  /** Whether the parent made this call after the fork point. It may start before that point, if the two overlapped. */
  isLater(call: Call): boolean {
    return this.#later.exact(call) !== undefined;
  }

  /** A live request may point at a reply that the provider never gave. */
  noteReplayed(sent: SentRequest, reply: Reply): void {
    this.#replayed.push({ sent, reply });
  }

  sequel(call: Call, sent?: SentRequest): Sequel {
    const { script, tools = "live" } = this.#options;
    if (sent) return script ? this.#nextScripted(script) : this.#liveRequest(sent);
    if (tools === "live") return {};
    const finished = ({ end }: RecordedCall): boolean => !end.unfinished;
    const unused = this.#later.exact(call);
    if (unused) this.#later.pending.delete(unused);
    const recorded = [unused ?? []].flat().find(finished) ??
      this.#known.findLast((known) =>
        finished(known) && isSameKind(known, call) && this.#comparer.same(known.call(), call)
      );
    if (recorded) return { end: recorded.end };
    if (call.kind !== "tool" || tools === "recorded-first") return {};
    const args = shorten(JSON.stringify(call.args).slice(1, -1), 120);
    const message = `Stopped before running ${
      describeCall(call)
    }: the recording has no result for ${call.name}(${args}).`;
    return { failure: { kind: "blocked", message } };
  }

  #nextScripted(script: Reply[]): Sequel {
    const reply = script[this.#scripted++];
    if (reply) return { end: withCallIds(reply, () => this.#placeholders.fresh("call")) };
    const message =
      `The script ran out: it has ${count(script.length, "reply", "replies")}, and the agent called the ` +
      "model once more. Add a reply, or let the live model go on.";
    return { failure: { kind: "broken", message } };
  }

  #liveRequest(sent: SentRequest): Sequel {
    const asSent = sent.body();
    let body: JsonObject;
    try {
      body = sent.codec.prepareLive(asSent, {
        isPlaceholder: this.#placeholders.isPlaceholder,
        exchanges: () => this.#replayed.map(({ sent, reply }) => ({ body: sent.body(), reply })),
      });
    } catch (error) {
      if (error instanceof BlackboxError) return { failure: { kind: "broken", message: error.message } };
      throw error;
    }
    const veto = this.#options.vetoLiveCall?.();
    if (veto) return { failure: { kind: "blocked", message: veto } };
    return body === asSent && !sent.substituted ? {} : { body: JSON.stringify(body) };
  }
}
