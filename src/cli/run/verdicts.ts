import type { Cassette } from "../../cassette/format.ts";
import { outcomeOf } from "../../cassette/outcome.ts";
import { count, shorten } from "../../core/words.ts";
import { explainDifference } from "../../engine/explain.ts";
import type { Drift } from "../../engine/playback.ts";
import { FAIL, headline, paint, report } from "../terminal.ts";
import type { AgentResult } from "./run_agent.ts";
import type { WrittenRun } from "./write_run.ts";

export function statusText({ steps }: Cassette): string {
  const { status, reason } = outcomeOf(steps);
  return reason ? `${status}: ${reason}` : status;
}

/** Why a run did not come to its end, if it did not. */
export function problemOf({ failure, exit }: AgentResult): string | undefined {
  return failure?.message ?? (exit.signal && `The agent was stopped by ${exit.signal}.`);
}

/** Says what `record` or `fork` wrote, and returns the exit code. `detail` follows the file's name. */
export function reportWritten(command: string, run: WrittenRun, out: string, json: boolean, detail = ""): number {
  const { saved, exit } = run;
  const problem = problemOf(run);
  const wrote = saved &&
    `wrote ${saved.path} (${count(saved.cassette.steps.length, "step")}, ${statusText(saved.cassette)})`;
  if (json) {
    const cassette = saved &&
      { path: saved.path, steps: saved.cassette.steps.length, ...outcomeOf(saved.cassette.steps) };
    reportJson({ ok: !problem, problem, exitCode: exit.code, cassette });
  } else if (problem) {
    const kept = saved && saved.path !== out ? `; ${out} is as it was` : "";
    report(`${headline(command, `${FAIL}  ${wrote ?? `${out} was not written`}${kept}`)}\n${problem}`);
  } else report(headline(command, wrote + detail));
  return exit.code || (problem ? 1 : 0);
}

export function reportJson(fields: object): void {
  report(JSON.stringify({ schema: "blackbox.cli/v1", ...fields }));
}

/** Every difference that a replay went on past, grouped by path. */
export function explainDrifts(drifts: Drift[]): string {
  const byPath = new Map<string, Drift[]>();
  for (const drift of drifts) byPath.get(drift.path)?.push(drift) ?? byPath.set(drift.path, [drift]);
  const calls = new Set(drifts.map(({ step }) => step)).size;
  const groups = [...byPath].map(([path, group]) => {
    const steps = `${group.length === 1 ? "step" : "steps"} ${shorten(group.map(({ step }) => step).join(", "), 100)}`;
    return `${paint("bold", path)}, at ${steps}\n${explainDifference(group[0]!, "cli")}`;
  });
  return [`${count(calls, "request differs", "requests differ")}, at ${count(byPath.size, "path")}.`, ...groups].join(
    "\n\n",
  );
}
