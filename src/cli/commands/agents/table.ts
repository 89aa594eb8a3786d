import type { CommandGroup } from "../../command.ts";

export const AGENT_COMMANDS: CommandGroup = {
  title: "Coding agents",
  commands: [],
};
