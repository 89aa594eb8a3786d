import type { CommandGroup } from "../../command.ts";

export const GUARD_COMMANDS: CommandGroup = {
  title: "The guard",
  commands: [],
};
