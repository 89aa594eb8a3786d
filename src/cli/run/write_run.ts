import type { Header } from "../../cassette/format.ts";
import { type Usage, USAGE_SCHEMA, usagePathOf } from "../../cassette/usage.ts";
import { replaceFile } from "../../host/files.ts";
import { OutputFile, type Saved } from "./output_file.ts";
import { type AgentResult, type AgentRun, runAgent } from "./run_agent.ts";

export interface WrittenRun extends AgentResult {
  saved?: Saved;
}

export interface WriteOptions {
  usage?: boolean;
  /** Whether the run is worth its file. By default it is if it has a step of its own. */
  keep?(result: AgentResult): boolean;
}

/** Records or forks into the file `out`. */
export async function writeRun(
  run: AgentRun,
  out: string,
  header: Header,
  { usage, keep }: WriteOptions = {},
): Promise<WrittenRun> {
  const file = new OutputFile(out, header);
  let result: AgentResult;
  try {
    result = await runAgent({ ...run, journal: file.journal });
  } catch (error) {
    file.discard();
    throw error;
  }
  const copied = run.plan.mode === "fork" ? run.plan.point.steps.length : 0;
  if (keep ? !keep(result) : result.entries.length === copied) {
    file.discard();
    return result;
  }
  const saved = file.save(result.entries);
  if (usage) {
    const figures: Usage = { schema: USAGE_SCHEMA, seal: saved.cassette.seal, steps: result.usage };
    replaceFile(usagePathOf(saved.path), `${JSON.stringify(figures, null, 2)}\n`);
  }
  return { ...result, saved };
}
