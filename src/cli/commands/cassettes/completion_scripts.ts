import { shellQuote } from "../../../core/words.ts";
import type { Flag } from "../../command.ts";

/** What can be typed after `blackbox <name>`, besides files. */
interface Completable {
  name: string;
  summary: string;
  words: string[];
  flags: [name: string, flag: Flag][];
}

const choicesOf = ({ value }: Flag): string | undefined => typeof value === "object" ? value.join(" ") : undefined;

function bash(commands: Completable[]): string {
  const cases = commands.flatMap(({ name, words, flags }) => [
    ...flags.filter(([, { value }]) => value).map(([flagName, flag]) =>
      `    "${name} --${flagName} "*) words=${shellQuote(choicesOf(flag) ?? "")} ;;`
    ),
    `    "${name} "*" -") words=${shellQuote(flags.map(([flagName]) => `--${flagName}`).join(" "))} ;;`,
    ...words.length > 0 ? [`    "${name} ${name} "*) words=${shellQuote(words.join(" "))} ;;`] : [],
  ]);
  return `_blackbox() {
  local word=\${COMP_WORDS[COMP_CWORD]} words=
  [[ " \${COMP_WORDS[*]:0:COMP_CWORD} " == *" -- "* ]] && return
  [[ $COMP_CWORD == 1 ]] && words=${shellQuote(`${commands.map(({ name }) => name).join(" ")} --help --version`)}
  case "\${COMP_WORDS[1]} \${COMP_WORDS[COMP_CWORD - 1]} \${word:0:1}" in
${cases.join("\n")}
  esac
  COMPREPLY=($(compgen -W "$words" -- "$word"))
}
complete -o default -F _blackbox blackbox`;
}

function zsh(commands: Completable[]): string {
  const spec = ([name, flag]: [string, Flag]): string => {
    const choices = choicesOf(flag);
    const value = flag.value ? `:value:${choices ? `(${choices})` : "_files"}` : "";
    return shellQuote(`${flag.repeats ? "*" : ""}--${name}[${flag.help.replace(/[[\]\\]/g, "\\$&")}]${value}`);
  };
  const cases = commands.map(({ name, words, flags }) => {
    const first = words.length > 0 ? [shellQuote(`1:word:(${words.join(" ")})`)] : [];
    return `    ${name}) _arguments -S ${[...flags.map(spec), ...first, "'*:file:_files'"].join(" \\\n      ")} ;;`;
  });
  return `#compdef blackbox
_blackbox() {
  local -a subcommands=(
${commands.map(({ name, summary }) => `    ${shellQuote(`${name}:${summary}`)}`).join("\n")}
  )
  (( CURRENT == 2 )) && { _describe command subcommands; return }
  shift words
  (( CURRENT-- ))
  case $words[1] in
${cases.join("\n")}
  esac
}
if [[ $funcstack[1] == _blackbox ]]; then _blackbox "$@"; else compdef _blackbox blackbox; fi`;
}

function fish(commands: Completable[]): string {
  const quote = (text: string): string => `'${text.replace(/['\\]/g, "\\$&")}'`;
  const lines = commands.flatMap(({ name, summary, words, flags }) => {
    const under = `complete -c blackbox -n '__blackbox_in ${name}'`;
    return [
      `complete -c blackbox -n __fish_use_subcommand -f -a ${name} -d ${quote(summary)}`,
      ...words.length > 0 ? [`${under} -a ${quote(words.join(" "))}`] : [],
      ...flags.map(([flagName, flag]) => {
        const choices = choicesOf(flag);
        const value = choices ? ` -x -a ${quote(choices)}` : flag.value ? " -r" : "";
        return `${under} -l ${flagName}${value} -d ${quote(flag.help)}`;
      }),
    ];
  });
  return `function __blackbox_in
  set -l words (commandline -opc)
  test "$words[2]" = $argv[1]; and not contains -- -- $words
end
${lines.join("\n")}`;
}

export const COMPLETION_SCRIPTS = new Map(Object.entries({ bash, zsh, fish }));
