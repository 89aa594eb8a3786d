import { changeTo, type Gave } from "../../blame/suspects.ts";
import type { Trial } from "../../blame/tally.ts";
import { sealCassette } from "../../cassette/chain.ts";
import type { Cassette, Entry } from "../../cassette/format.ts";
import { BlackboxError } from "../../core/errors.ts";
import { forkPlan, type ForkRequest, headerFor } from "../../engine/plans.ts";
import { nativeSha256 } from "../../host/sha256.ts";
import { maskerFor, runAgent } from "../run/run_agent.ts";
import type { Judge } from "./judge.ts";

export interface ForkerOptions extends Pick<ForkRequest, "ignore" | "tools" | "usage"> {
  bad: Cassette;
  good: Cassette;
  program: string[];
  proxy: boolean;
  redact: RegExp[];
  /** The id that the forks get. */
  id: string;
  budget: number;
  judge: Judge;
}

/** Runs and judges the forks of one search, within one budget. */
export class Forker {
  liveCalls = 0;
  forks = 0;
  /** For each step, the first fork there that came out good. */
  readonly flipped = new Map<number, Cassette>();
  /** What made forks inconclusive, and how often. */
  readonly obstacles = new Map<string, number>();
  #options: ForkerOptions;

  constructor(options: ForkerOptions) {
    this.#options = options;
  }

  get hasBudget(): boolean {
    return this.liveCalls < this.#options.budget;
  }

  async tryFork(at: number, gave: Gave, isControl: boolean): Promise<Trial> {
    const { bad, good, program, proxy, redact, id, judge, ignore, tools, usage } = this.#options;
    const masker = maskerFor(redact);
    const vetoLiveCall = (): string | undefined => this.hasBudget ? void this.liveCalls++ : "The budget ran out.";
    const plan = forkPlan(bad, {
      at,
      change: changeTo(gave),
      ignore,
      tools,
      usage,
      alsoRecorded: good.steps,
      vetoLiveCall,
    }, masker);
    let output = "";
    const { entries, failure, exit } = await runAgent({
      program,
      plan,
      masker,
      proxy,
      onOutput: (text) => output = (output + text).slice(-2000),
    });
    this.forks++;
    if (exit.signal) throw new BlackboxError(`The fork at step ${at} was stopped by ${exit.signal}.`);
    if (failure && failure.kind !== "blocked") {
      const printed = output.trim() && failure.kind === "broken" ? `\nThe agent printed:\n${output.trimEnd()}` : "";
      throw new BlackboxError(`Cannot fork the bad run at step ${at}. ${failure.message}${printed}`);
    }

    const obstacle = failure?.message ?? providerFault(entries, at);
    if (obstacle) {
      this.obstacles.set(obstacle, (this.obstacles.get(obstacle) ?? 0) + 1);
      return "inconclusive";
    }
    const fork = sealCassette(headerFor(id, Date.now(), plan, bad), entries, nativeSha256);
    if (await judge(fork) !== undefined) return "bad";
    if (!isControl && !this.flipped.has(at)) this.flipped.set(at, fork);
    return "good";
  }
}

/** A fork whose last live call got no answer says nothing about the step that was changed. */
function providerFault(entries: Entry[], at: number): string | undefined {
  const last = entries.slice(at).findLast((entry) => entry.type === "model_output")?.payload;
  if (last?.error !== undefined) return "The provider could not be reached.";
  const status = last?.status ?? 200;
  const isOutage = status >= 500 || [401, 403, 408, 429].includes(status);
  return isOutage ? `The provider answered ${status}.` : undefined;
}
