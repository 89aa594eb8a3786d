import type { Header } from "../../cassette/format.ts";
import { runEndOf } from "../../cassette/outcome.ts";
import { type Usage, USAGE_SCHEMA, usagePathOf } from "../../cassette/usage.ts";
import { replaceFile } from "../../host/files.ts";
import { OutputFile, type Saved } from "./output_file.ts";
import { type AgentResult, type AgentRun, runAgent } from "./run_agent.ts";

export interface WrittenRun extends AgentResult {
  /** Absent when the run has no step of its own. */
  saved?: Saved;
}

/** Records or forks into the file `out`. Whatever goes wrong, every step that was made is kept. */
export async function writeRun(run: AgentRun, out: string, header: Header, withUsage = false): Promise<WrittenRun> {
  const file = new OutputFile(out, header);
  let result: AgentResult;
  try {
    result = await runAgent({ ...run, journal: file.journal });
  } catch (error) {
    file.discard();
    throw error;
  }
  const copied = run.plan.mode === "fork" ? run.plan.point.steps.length : 0;
  if (result.entries.length === copied && !runEndOf(result.entries)) {
    file.discard();
    return result;
  }
  const saved = file.save(result.entries);
  if (withUsage) {
    const usage: Usage = { schema: USAGE_SCHEMA, seal: saved.cassette.seal, steps: result.usage };
    replaceFile(usagePathOf(saved.path), `${JSON.stringify(usage, null, 2)}\n`);
  }
  return { ...result, saved };
}
