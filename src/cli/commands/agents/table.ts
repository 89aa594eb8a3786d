import type { CommandGroup } from "../../command.ts";

export const AGENT_COMMANDS: CommandGroup = {
  title: "Coding agents",
  commands: [
    {
      name: "install",
      summary: "Record and guard a coding agent through its hooks",
      load: () => import("./install.ts"),
    },
    { name: "uninstall", summary: "Take Blackbox's hooks out of a coding agent", load: () => import("./uninstall.ts") },
    { name: "hook", summary: "Pass one event from a coding agent to the recorder", load: () => import("./hook.ts") },
  ],
};
