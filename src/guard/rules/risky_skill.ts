import type { Rule } from "./rule.ts";

export const riskySkill: Rule = {
  id: "risky-skill",
  decision: "ask",
  summary: "A skill with a serious audit finding is used",
  check({ event, reads, commands, context }) {
    const invoked = event.tool_name === "Skill" ? String(event.tool_input?.skill ?? event.tool_input?.command) : "";
    // Some agents have no tool for skills: they read SKILL.md, and run the scripts beside it.
    const paths = reads.concat(commands.map(({ program }) => `/${program}`));
    const skill = context.riskySkills.find((name) =>
      invoked === name || invoked.endsWith(`:${name}`) || paths.some((path) => path.includes(`/skills/${name}/`))
    );
    if (skill) return { reason: `the skill ${skill} has a serious finding (see blackbox skills)` };
  },
};
