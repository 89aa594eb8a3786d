import type { CommandGroup } from "../../command.ts";

export const AUDIT_COMMANDS: CommandGroup = {
  title: "Audit and harden",
  commands: [
    { name: "mcp", summary: "Audit the MCP servers that your agents are set up with", load: () => import("./mcp.ts") },
    { name: "skills", summary: "Audit the skills that your agents have installed", load: () => import("./skills.ts") },
  ],
};
