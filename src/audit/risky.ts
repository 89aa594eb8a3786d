import type { Audit } from "./finding.ts";
import type { Machine } from "./machine.ts";
import { changesSince, type Pin, type Pins } from "./pins.ts";
import { auditServers } from "./servers/audit_servers.ts";
import { auditSkills } from "./skills/audit_skills.ts";

/** The servers and skills that have a serious finding, under every name that a tool call may give them. */
export function riskyNames(machine: Machine, pins: Pins): { servers: string[]; skills: string[] } {
  return { servers: riskyServers(machine, pins), skills: riskySkills(machine, pins) };
}

export function riskyServers(machine: Machine, pins: Pins): string[] {
  return seriousIn(auditServers(machine), pins.servers);
}

export function riskySkills(machine: Machine, pins: Pins): string[] {
  return seriousIn(auditSkills(machine), pins.skills);
}

function seriousIn({ subjects }: Audit, pins: Pin[]): string[] {
  const serious = subjects.filter((subject) =>
    [...subject.findings, ...changesSince(pins, subject)].some(({ severity }) => severity === "high")
  );
  return [...new Set(serious.flatMap(({ aliases }) => aliases))];
}
