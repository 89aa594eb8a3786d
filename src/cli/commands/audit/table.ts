import type { CommandGroup } from "../../command.ts";

export const AUDIT_COMMANDS: CommandGroup = {
  title: "Audit and harden",
  commands: [],
};
