import type { CommandGroup } from "../../command.ts";

export const CASSETTE_COMMANDS: CommandGroup = {
  title: "Cassettes",
  commands: [],
};
