import type { CommandGroup } from "../../command.ts";

export const PAGE_COMMANDS: CommandGroup = {
  title: "Look and share",
  commands: [],
};
