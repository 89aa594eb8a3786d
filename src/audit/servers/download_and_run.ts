import { downloadsThatRun } from "../downloads.ts";
import { type ServerCheck, settingsOf } from "./server.ts";

export const downloadAndRun: ServerCheck = (server) => {
  const words = settingsOf(server, "command", "args", "headersHelper");
  return downloadsThatRun(words.map(({ text }) => text).join(" ")).slice(0, 1).map((offset) => ({
    severity: "high",
    message: "It downloads code and runs it, so whoever controls that address controls this machine.",
    path: words.find(({ text }) => (offset -= text.length + 1) < 0)!.path,
  }));
};
