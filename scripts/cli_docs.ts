// Writes docs/cli.md from the command table.

import type { Command, CommandRow } from "../src/cli/command.ts";
import { flagSyntax } from "../src/cli/help.ts";
import { COMMAND_GROUPS } from "../src/cli/table.ts";

/** Help text as Markdown that shows the same characters, with flags as code. */
function prose(text: string): string {
  return text.replace(/\s+/g, " ").trim().split(/(`[^`]*`|(?<![\w-])--[a-z][a-z-]*)/)
    .map((piece, at) => at % 2 === 0 ? piece.replace(/[<*_[\\~]/g, "\\$&") : piece[0] === "`" ? piece : `\`${piece}\``)
    .join("");
}

/** Padded as `deno fmt` pads it. */
function table(titles: string[], rows: string[][]): string {
  const cells = [titles, ...rows].map((row) => row.map((cell) => cell.replaceAll("|", "\\|")));
  const widths = titles.map((_, at) => Math.max(...cells.map((row) => row[at]!.length)));
  cells.splice(1, 0, widths.map((width) => "-".repeat(width)));
  return cells.map((row) => `| ${row.map((cell, at) => cell.padEnd(widths[at]!)).join(" | ")} |`).join("\n");
}

function commandSection({ name, summary }: CommandRow, { usage, about, flags, examples }: Command): string[] {
  const block = (language: string, lines: string[]): string[] =>
    lines.length > 0 ? [["```" + language, ...lines.map((line) => `blackbox ${line}`), "```"].join("\n")] : [];
  const rows = Object.entries(flags).map(([name, flag]) => [`\`${flagSyntax(name, flag)}\``, prose(flag.help)]);
  return [
    `### ${name}`,
    `${prose(summary)}.`,
    ...block("text", usage),
    ...about.split("\n\n").map(prose),
    ...rows.length > 0 ? [table(["Flag", "Meaning"], rows)] : [],
    ...block("sh", examples),
  ];
}

/** The text of docs/cli.md. */
export async function cliDocs(): Promise<string> {
  const groups = COMMAND_GROUPS.filter(({ commands }) => commands.length > 0);
  const links = ({ commands }: typeof groups[number]): string =>
    commands.map(({ name }) => `[${name}](#${name})`).join(", ");
  const blocks = [
    "# Commands",
    "<!-- Written by scripts/cli_docs.ts from the command table. Edit the commands, not this page. -->",
    "`blackbox <command> --help` prints the same text. A command exits 0 when it is done or has passed, 1 when a check " +
    "fails or the input is bad, and 2 when the command line is wrong.",
    table(["Group", "Commands"], groups.map((group) => [group.title, links(group)])),
  ];
  for (const { title, commands } of groups) {
    blocks.push(`## ${title}`);
    for (const row of commands) blocks.push(...commandSection(row, (await row.load()).default));
  }
  return `${blocks.join("\n\n")}\n`;
}

if (import.meta.main) await Deno.writeTextFile(new URL("../docs/cli.md", import.meta.url), await cliDocs());
