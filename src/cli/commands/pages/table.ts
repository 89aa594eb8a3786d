import type { CommandGroup } from "../../command.ts";

export const PAGE_COMMANDS: CommandGroup = {
  title: "Look and share",
  commands: [
    {
      name: "view",
      summary: "Write a cassette, or two side by side, as one HTML page",
      load: () => import("./view.ts"),
    },
    { name: "ui", summary: "Watch the ledger in a browser", load: () => import("./ui.ts") },
    {
      name: "export",
      summary: "Turn a session into a cassette, or a run into OpenTelemetry spans",
      load: () => import("./export.ts"),
    },
  ],
};
