import type { CommandGroup } from "../../command.ts";

export const LEDGER_COMMANDS: CommandGroup = {
  title: "The ledger",
  commands: [],
};
