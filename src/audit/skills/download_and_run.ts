import { downloadsThatRun } from "../downloads.ts";
import type { Objection, SkillCheck } from "./skill_file.ts";
import { standingAt } from "./standing.ts";

export const downloadAndRun: SkillCheck = (file) =>
  downloadsThatRun(file.text).flatMap((offset): Objection[] => {
    const standing = standingAt(file, offset);
    if (standing === "remark") return [];
    return standing === "runs"
      ? [{ severity: "high", message: "It downloads code and runs it.", offset }]
      : [{ severity: "medium", message: "It shows the agent a command that downloads code and runs it.", offset }];
  });
