import type { CommandGroup } from "./command.ts";
import { AGENT_COMMANDS } from "./commands/agents/table.ts";
import { AUDIT_COMMANDS } from "./commands/audit/table.ts";
import { CASSETTE_COMMANDS } from "./commands/cassettes/table.ts";
import { GUARD_COMMANDS } from "./commands/guard/table.ts";
import { LEDGER_COMMANDS } from "./commands/ledger/table.ts";
import { PAGE_COMMANDS } from "./commands/pages/table.ts";
import { RUN_COMMANDS } from "./commands/run/table.ts";

/** Every command, in the order in which help lists them. */
export const COMMAND_GROUPS: CommandGroup[] = [
  RUN_COMMANDS,
  CASSETTE_COMMANDS,
  PAGE_COMMANDS,
  AGENT_COMMANDS,
  LEDGER_COMMANDS,
  GUARD_COMMANDS,
  AUDIT_COMMANDS,
];
