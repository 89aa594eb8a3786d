import type { Entry, Reply, Value } from "../cassette/format.ts";
import type { Masker } from "../cassette/masker.ts";
import type { Usage } from "../cassette/usage.ts";
import { messageOf } from "../core/errors.ts";
import type { Json } from "../core/json.ts";
import type { Scrubbers } from "../providers/codec.ts";
import { storeReply } from "../providers/store_reply.ts";
import { Branch, type BranchOptions } from "./branch.ts";
import type { Call, RecordedCall } from "./calls.ts";
import { type Door, explainSkipped } from "./explain.ts";
import { Placeholders } from "./placeholders.ts";
import { type Drift, Playback, type PlaybackOptions, recordedAnswer } from "./playback.ts";
import type { Answer, CallEnd, CallStart, Failure, Finish, Link, Report } from "./protocol.ts";
import { RequestReader, type SentRequest } from "./request_reader.ts";
import { runEnd } from "./run_end.ts";
import { type EndCall, type Journal, settledFields, Tape } from "./tape.ts";
import { Turnstile } from "./turnstile.ts";

/** What a run is to do. A fork replays the steps up to its fork point, and records from there. */
export type Plan =
  | { mode: "record" }
  | { mode: "replay" } & PlaybackOptions
  | { mode: "fork" } & BranchOptions & Omit<PlaybackOptions, "steps">;

export interface Surroundings {
  door: Door;
  masker: Masker;
  now: () => number;
  journal?: Journal;
}

export interface RunResult {
  /** The steps written, which end in an outcome only if the run is complete. A replay writes none. */
  entries: Entry[];
  failure?: Failure;
  drifts: Drift[];
  usage: Usage["steps"];
  /** Whether the agent gave `finish` a result or an error. */
  reported: boolean;
  liveModelCalls: number;
}

/** One `blackbox()` of an agent. */
interface Session {
  reader: RequestReader;
  turns: number;
  running: Map<number, (end: CallEnd) => void>;
  putOff: Map<number, Promise<Answer>>;
}

/**
 * Records, replays and forks. It is told that a call is starting, and answers: here is the recorded end, go ahead for
 * real, or refused. It knows nothing of HTTP clients, files or processes.
 */
export class Engine {
  #surroundings: Surroundings;
  #replayed: readonly Entry[];
  #playback: Playback;
  #turnstile: Turnstile;
  #placeholders: Placeholders;
  #tape?: Tape;
  #branch?: Branch;
  /** Once the agent has the changed step, its calls may differ from the parent's. */
  #pastForkPoint = false;
  #changedIndex?: number;
  #failure?: Failure;
  #closed = false;
  #waiting = new Set<(answer: Answer) => void>();
  #finishes: Finish[] = [];
  #counts = { sessions: 0, modelCalls: 0, liveModelCalls: 0 };

  constructor(plan: Plan, surroundings: Surroundings) {
    const steps = plan.mode === "record" ? [] : plan.mode === "replay" ? plan.steps : plan.point.steps;
    this.#surroundings = surroundings;
    this.#replayed = steps;
    this.#playback = new Playback({ ...plan, steps }, surroundings.door);
    this.#placeholders = new Placeholders(plan.mode === "fork" ? steps : []);
    const { calls, comparer } = this.#playback;
    this.#turnstile = new Turnstile(
      calls,
      (missing) =>
        this.fail({ kind: "diverged", message: explainSkipped(missing, "is waiting for a call that ended after it") }),
    );
    if (plan.mode === "replay") return;
    this.#tape = new Tape(surroundings.journal ?? (() => {}), surroundings.now);
    if (plan.mode === "record") return;
    this.#tape.copy(steps, calls);
    this.#branch = new Branch(
      { ...plan, script: surroundings.masker.json(plan.script) },
      calls,
      comparer,
      this.#placeholders,
    );
    if (plan.point.changed) this.#changedIndex = plan.point.at;
  }

  connect(): Link {
    const reader = new RequestReader(this.#surroundings.masker, this.#placeholders, this.#replayed);
    const session: Session = { reader, turns: 0, running: new Map(), putOff: new Map() };
    this.#counts.sessions++;
    return (report) => {
      try {
        return this.#hear(session, report);
      } catch (error) {
        return this.fail({ kind: "broken", message: messageOf(error) });
      }
    };
  }

  /** Fails the run, and every call from now on. Only the first failure is a cause, so only that is kept. */
  fail(failure: Failure): Answer {
    this.#failure ??= failure;
    const answer: Answer = { verb: "refused", message: this.#failure.message };
    this.#turnstile.close();
    for (const resolve of this.#waiting) resolve(answer);
    this.#waiting.clear();
    return answer;
  }

  /** Ends the run. `exitCode` is the agent's, if it had a process of its own. */
  close(
    { exitCode, interrupted, proxy }: { exitCode?: number; interrupted?: boolean; proxy?: boolean } = {},
  ): RunResult {
    const inFlight = (this.#tape?.entries ?? this.#replayed).some(({ payload }) => (payload as Value).unfinished);
    const ending = runEnd(this.#finishes, exitCode, inFlight);
    const diverged = (message?: string): Failure | undefined => message ? { kind: "diverged", message } : undefined;
    const failure = this.#failure ?? (interrupted ? undefined : this.#neverUsed(ending.status === "error", proxy) ??
      diverged(this.#playback.explainLeftovers() ?? (this.#tape ? undefined : this.#playback.explainEnding(ending))));
    this.#closed = true;
    this.fail({ kind: "broken", message: "The run is over: finish() was called before this call." });

    const entries = [...this.#tape?.entries ?? []];
    if (this.#tape && !failure && !interrupted) {
      entries.push({ type: "metadata", timestamp: this.#surroundings.now(), payload: ending });
    }
    const reported = this.#finishes.some(({ result, reason }) => result !== undefined || reason);
    const { liveModelCalls } = this.#counts;
    return {
      entries,
      failure,
      drifts: this.#playback.drifts,
      usage: this.#tape?.usage ?? {},
      reported,
      liveModelCalls,
    };
  }

  #neverUsed(failed: boolean, proxy = false): Failure | undefined {
    if (this.#counts.modelCalls > 0) return;
    const message = failed
      ? "The agent failed before any model call reached Blackbox."
      : proxy
      ? "No model call reached the proxy. The agent must take its base URL from a variable such as ANTHROPIC_BASE_URL."
      : this.#counts.sessions > 0
      ? "No model call went through bb.fetch. Pass it to your client, as in new Anthropic({ fetch: bb.fetch })."
      : "The agent never called blackbox(). Add const bb = blackbox() and pass bb.fetch to your client (on Deno, " +
        "with --allow-env), or use --proxy for an agent that you cannot edit.";
    return { kind: "broken", message };
  }

  #hear(session: Session, report: Report): ReturnType<Link> {
    if (report.op === "start") return this.#start(session, report.call, report.start);
    if (report.op === "wait") return session.putOff.get(report.call);
    if (report.op === "fail") {
      return this.fail({ kind: "broken", message: this.#surroundings.masker.text(report.message) });
    }
    if (report.op === "end" && !this.#closed) {
      session.running.get(report.call)?.(report.end);
      return this.#failure && this.fail(this.#failure);
    }
    if (report.op === "finish") {
      const { result, message, reason } = report.finish;
      const scrub = <T extends Json>(value?: T): T | undefined => value === undefined ? value : this.#scrub(value) as T;
      this.#finishes.push({ result: scrub(result), message: scrub(message), reason });
    }
  }

  #start(session: Session, id: number, start: CallStart): Answer {
    if (this.#failure) return this.fail(this.#failure);
    const sent = start.kind === "model" ? session.reader.read(start) : undefined;
    const call: Call = start.kind === "model"
      ? { kind: "model", request: sent!.request }
      : start.kind === "tool"
      ? { ...start, args: this.#scrub(start.args) as Json[] }
      : start;
    if (start.kind === "model" && start.nested) return this.#proceed(session, id, call, sent, true);
    if (sent) this.#counts.modelCalls++;

    const isLater = (call: Call): boolean => this.#branch?.isLater(call) ?? false;
    const recorded = this.#playback.take(call, isLater);
    if (recorded) return this.#replay(session, id, recorded, call, sent);
    if (!this.#tape || !(this.#pastForkPoint || this.#turnstile.isEmpty || isLater(call))) {
      return this.fail({ kind: "diverged", message: this.#playback.explainMiss(call) });
    }
    // Every copied call ends before a new one starts, so the fork's own finishing order is a true one.
    return this.#whenReady(
      session,
      id,
      (pass) => this.#turnstile.afterAll(pass),
      () => this.#proceed(session, id, call, sent),
    );
  }

  #replay(session: Session, id: number, recorded: RecordedCall, call: Call, sent?: SentRequest): Answer {
    const answer = this.#playback.answer(recorded, call);
    if (sent) this.#branch?.noteReplayed(sent, recorded.end as Reply);
    const now = this.#whenReady(session, id, (pass) => this.#turnstile.arrive(recorded, pass), () => {
      this.#pastForkPoint ||= recorded.endIndex === this.#changedIndex;
      return { verb: "recorded", recorded: answer, turn: session.turns++ };
    });
    // An agent may act on a response before its end, and what it does then may be what ended first.
    return now.verb === "wait" ? { ...now, early: answer.served } : now;
  }

  /** The answer, if `gate` opens at once. Otherwise the session is told to wait for it. */
  #whenReady(session: Session, id: number, gate: (pass: () => void) => void, answer: () => Answer): Answer {
    let ready: Answer | undefined;
    let resolve = (value: Answer): void => void (ready = value);
    gate(() => {
      this.#waiting.delete(resolve);
      resolve(answer());
    });
    if (ready) return ready;
    session.putOff.set(id, new Promise((settle) => this.#waiting.add(resolve = settle)));
    return { verb: "wait" };
  }

  /** Answers a call that is not replayed. A nested one gets no step. */
  #proceed(session: Session, id: number, call: Call, sent?: SentRequest, nested = false): Answer {
    const sequel = this.#branch?.sequel(call, sent) ?? {};
    if ("failure" in sequel) return this.fail(sequel.failure);
    const endCall = nested ? undefined : this.#tape!.start(call);
    if ("end" in sequel) {
      endCall?.(sequel.end);
      if (sent) this.#branch!.noteReplayed(sent, sequel.end as Reply);
      return { verb: "recorded", recorded: recordedAnswer(sequel.end, call) };
    }
    if (sent) this.#counts.liveModelCalls++;
    if (endCall) session.running.set(id, this.#storing(endCall, sent));
    return { verb: "live", body: sequel.body };
  }

  /** Scrubs the end of a live call on its way to the tape. Only a model call has `sent`. */
  #storing(endCall: EndCall, sent?: SentRequest): (end: CallEnd) => void {
    const scrubbers: Scrubbers = {
      rename: (id, kind) => this.#placeholders.rename(id, kind, sent!.frame),
      inData: (value) => this.#placeholders.inData(value),
      masker: this.#surroundings.masker,
    };
    return ({ result, error, received, aborted, unfinished }) => {
      const stored = sent && received && storeReply(sent.codec, received, scrubbers, sent.request);
      const value = error === undefined ? result : error;
      const settled = value === undefined
        ? {}
        : settledFields(error === undefined ? "result" : "error", this.#scrub(value));
      endCall({ ...stored?.reply, ...settled, aborted, unfinished }, stored?.tokens);
    };
  }

  #scrub(value: Json): Json {
    return this.#surroundings.masker.data(this.#placeholders.inData(value));
  }
}
