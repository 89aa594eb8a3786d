import type { CommandGroup } from "../../command.ts";

export const RUN_COMMANDS: CommandGroup = {
  title: "Your agent",
  commands: [],
};
