import type { Adapter } from "../../../agents/adapter.ts";
import { AGENT_NAMES, AGENTS } from "../../../agents/table.ts";
import type { AgentName } from "../../../guard/event.ts";

export const AGENT_FLAG = { value: AGENT_NAMES, help: "Which agent. The default is claude-code" } as const;

export function chosenAgent(name: AgentName = "claude-code"): Adapter {
  return AGENTS[name];
}
