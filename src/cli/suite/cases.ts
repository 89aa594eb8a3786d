import type { Cassette } from "../../cassette/format.ts";
import { outcomeOf } from "../../cassette/outcome.ts";
import { usagePathOf } from "../../cassette/usage.ts";
import { messageOf } from "../../core/errors.ts";
import { headerFor, replayPlan } from "../../engine/plans.ts";
import { unansweredCall } from "../../engine/unanswered.ts";
import { exists, resolve } from "../../host/files.ts";
import { loadCassette, loadUsage } from "../load_cassette.ts";
import { type AgentResult, type AgentRun, maskerFor, runAgent } from "../run/run_agent.ts";
import { problemOf } from "../run/verdicts.ts";
import { writeRun } from "../run/write_run.ts";
import { type Agent, PROJECT_FILE } from "./project_file.ts";

export interface CaseResult {
  path: string;
  verdict: "passed" | "failed" | "updated";
  problem?: string;
  /** The end of what the agent printed. */
  output: string;
  seconds: number;
  /** False when only the exit code could be compared. */
  resultCompared?: boolean;
  /** The command itself was told to stop. */
  interrupted?: boolean;
}

const KEPT_OUTPUT = 4000;

/** Replays one cassette. With `update`, one that fails is recorded again. */
export async function runCase(
  path: string,
  agent: Agent | undefined,
  update: boolean,
  timeoutMs: number,
): Promise<CaseResult> {
  const started = performance.now();
  let output = "";
  const result = (verdict: CaseResult["verdict"], problem?: string, run?: AgentResult): CaseResult => {
    const seconds = (performance.now() - started) / 1000;
    return { path, verdict, problem, output, seconds, resultCompared: run?.reported, interrupted: run?.exit.told };
  };
  if (!agent) {
    return result("failed", `No command is known for it. Add it to "agents" in ${PROJECT_FILE}, or give one after --.`);
  }

  const { match, ignore, redact, ...command } = agent;
  const running = (plan: AgentRun["plan"]): AgentRun => {
    output = "";
    const onOutput = (text: string): void => void (output = (output + text).slice(-KEPT_OUTPUT));
    return {
      ...command,
      plan,
      masker: maskerFor(redact),
      env: { BLACKBOX_CASSETTE: resolve(path) },
      onOutput,
      timeoutMs,
    };
  };
  try {
    const cassette = loadCassette(path);
    const replayed = await runAgent(
      running(replayPlan(cassette, path, { match, ignore, usage: loadUsage(path, cassette) })),
    );
    const problem = problemOf(replayed);
    if (!problem) return result("passed", undefined, replayed);
    if (!update || replayed.exit.told) return result("failed", problem, replayed);
    if (cassette.parentId !== undefined) {
      return result(
        "failed",
        `${problem}\nNot updated: it is a fork, and recording would lose its change. Fork ${cassette.parentId} again.`,
      );
    }

    const plan = { mode: "record" } as const;
    const keep = (run: AgentResult): boolean => !setback(run, cassette);
    const recorded = await writeRun(running(plan), path, headerFor(cassette.id, Date.now(), plan), {
      usage: exists(usagePathOf(path)),
      keep,
    });
    return recorded.saved
      ? result("updated", problem)
      : result("failed", `${problem}\nNot updated: ${setback(recorded, cassette)}`, recorded);
  } catch (error) {
    return result("failed", messageOf(error));
  }
}

/** A missing key or a crash must not put a failed run in the place of a good one. */
function setback(run: AgentResult, before: Cassette): string | undefined {
  const { status, reason } = outcomeOf(run.entries);
  const failsAsBefore = reason === outcomeOf(before.steps).reason;
  return problemOf(run) ?? unansweredCall(run.entries, before.steps) ??
    (status === "success" || failsAsBefore ? undefined : `the new run failed (${reason}).`);
}
