import type { CommandGroup } from "../../command.ts";

export const AUDIT_COMMANDS: CommandGroup = {
  title: "Audit and harden",
  commands: [
    { name: "mcp", summary: "Audit the MCP servers that your agents are set up with", load: () => import("./mcp.ts") },
    { name: "skills", summary: "Audit the skills that your agents have installed", load: () => import("./skills.ts") },
    {
      name: "harden",
      summary: "Run the recorder as its own user, out of the agent's reach",
      load: () => import("./harden.ts"),
    },
  ],
};
