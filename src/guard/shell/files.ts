import { nameOf } from "../paths.ts";
import { afterOptions, names, operandsOf, type ShellCommand, valuesOf } from "./command.ts";
import { filesInCode, inlineCodeOf } from "./inline_code.ts";
import { CLOUDS, GIT_OPTIONS, isRemotePath } from "./network.ts";

/** The files of one command, as it wrote them. `names` are those that it only looks at, or uses without showing. */
export interface FileUse {
  reads?: string[];
  writes?: string[];
  removes?: string[];
  names?: string[];
}

/** Their arguments are text, not files. */
const TEXT_ONLY = names(
  "echo printf export declare local readonly unset set printenv read tr seq sleep which type man",
);

/** They tell nothing of what is in a file. */
const BLIND = names(`ls stat test [ file du df wc tree find fd cd pushd mkdir touch basename dirname realpath readlink
  md5sum sha1sum sha256sum shasum cmp ssh sftp ssh-add ssh-keygen ssh-copy-id virtualenv dotenv direnv mkcert`);

/** Their first operand is a pattern or a script, unless an option gives it. The text lists options with a value. */
const PATTERN_FIRST = new Map(Object.entries({
  grep: "-e -f -A -B -C -m --regexp --include",
  egrep: "-e -f -A -B -C -m",
  fgrep: "-e -f -A -B -C -m",
  rg: "-e -f -A -B -C -m -g -t -T --regexp --glob --type",
  ag: "-A -B -C -G",
  sed: "-e -f --expression",
  awk: "-f -F -v",
  jq: "-f",
  yq: "",
}));

/** Options whose file the program leaves out, or uses itself and does not show. */
const KEPT_INSIDE =
  /^--?(?:env[-_]?file|exclude(?:-dir)?|ignore\w*|kubeconfig|(?:(?:ssl|tls|private)[-_]?)?key(?:[-_]?file)?|keyout|(?:ca)?cert|keypair|keystore|identity\w*|netrc-file)(?:=|$)/;

/** Options whose value is prose or a query. */
const TEXT_OPTIONS = names("-m --message --title --body --description --grep --jq --query");

export function filesOf(command: ShellCommand): FileUse {
  const { name } = command;
  if (TEXT_ONLY.includes(name)) return {};
  const code = inlineCodeOf(command);
  const args: string[] = [], kept: string[] = [];
  command.args.forEach((arg, at) => {
    const before = command.args[at - 1] ?? "";
    if (/^--(?:exclude|ignore)/.test(arg.startsWith("-") ? arg : before.includes("=") ? "" : before)) return;
    if (KEPT_INSIDE.test(arg) || KEPT_INSIDE.test(before) && !before.includes("=")) kept.push(pathIn(arg));
    else if (arg !== code) args.push(arg);
  });
  const use = usesOf({ ...command, args });
  const inCode = filesInCode(code ?? "");
  return {
    reads: inCode.reads.concat(use.reads ?? []),
    writes: inCode.writes.concat(use.writes ?? []),
    removes: use.removes,
    names: kept.concat(use.names ?? []),
  };
}

function usesOf({ name, args }: ShellCommand): FileUse {
  const operands = operandsOf(args);
  if (BLIND.includes(name) || operands.includes("venv")) {
    return { names: name === "find" ? operands.slice(0, 1) : operands };
  }
  if (PATTERN_FIRST.has(name)) return filterUses(name, args);
  switch (name) {
    case "rm":
    case "rmdir":
    case "unlink":
    case "shred":
    case "trash":
      return { removes: operands };
    case "tee":
    case "truncate":
    case "sponge":
    case "patch":
      return { writes: operands };
    case "chmod":
    case "chown":
      return { names: operands, writes: /^(?:[ugoa]*\+x|[67]\d\d)$/.test(operands[0] ?? "") ? [] : operands.slice(1) };
    case "cp":
    case "mv":
    case "ln":
    case "install":
    case "rsync":
    case "scp":
      return copyUses(name, args);
    case "dd":
      return { reads: valuesOf(args, ["if"]).map(pathIn), writes: valuesOf(args, ["of"]).map(pathIn) };
    case "curl":
    case "wget":
      return transferUses(name, args);
    case "git":
      return gitUses(args);
    case "openssl": {
      const writes = valuesOf(args, ["-out"]);
      return { reads: operands.filter((operand) => !writes.includes(operand)), writes };
    }
    case "tar":
    case "unzip":
      return {
        reads: operands,
        writes: /^-?x/.test(args[0] ?? "") || name === "unzip" ? valuesOf(args, ["-C", "-d"]) : [],
      };
  }
  if (name === "perl" && args.some((arg) => /^-[a-z0]*i/.test(arg))) return { writes: operands };
  if (CLOUDS.includes(name) && operands.some((verb) => /^(?:cp|copy|sync|pull)$/.test(verb))) {
    const local = (paths: string[]): string[] => paths.filter((path) => !isRemotePath(path));
    return { reads: local(operands.slice(0, -1)), writes: local(operands.slice(-1)) };
  }
  if (name === "docker" || name === "podman") return { names: operands.map((operand) => operand.split(":")[0]!) };
  // Of a program that the guard does not know, any argument may be a file that it prints.
  const prose = new Set(valuesOf(args, TEXT_OPTIONS));
  return { reads: args.filter((arg) => !prose.has(arg) && !arg.includes("://")).map(pathIn).filter(couldBePath) };
}

/** The path in `--file=x`, `field=@x` or `@x`. */
const pathIn = (arg: string): string => arg.replace(/^(?:[\w-]*=)?[@<]?/, "");
const couldBePath = (arg: string): boolean => /^[~/]|^[^\s-]\S*$/.test(arg);

function filterUses(name: string, args: string[]): FileUse {
  const hasPattern = name !== "jq" && args.some((arg) => /^(?:-[ef]$|--regexp|--expression)/.test(arg));
  const files = operandsOf(args, names(PATTERN_FIRST.get(name)!)).filter(Boolean).slice(hasPattern ? 0 : 1);
  if (/^(?:sed|yq)$/.test(name) && args.some((arg) => /^-[a-zE]*i|^--in-?place/.test(arg))) return { writes: files };
  if (!/grep|rg/.test(name)) return { reads: files };
  const chosen = files.concat(valuesOf(args, ["--include", "--glob", "-g"]).filter((glob) => !glob.startsWith("!")));
  return args.some((arg) => /^-[a-zEF]*[qclL][a-zEF]*$/.test(arg)) ? { names: chosen } : { reads: chosen };
}

function copyUses(name: string, args: string[]): FileUse {
  const isRemote = name === "scp" || name === "rsync";
  const operands = operandsOf(args, names(isRemote ? "-i -e -o -P -F -J" : "-t -m"));
  const target = !isRemote && valuesOf(args, ["-t", "--target-directory"])[0] || operands.pop() || "";
  const sources = operands.filter((operand) => !isRemote || !isRemotePath(operand));
  // The target may be a folder, and the text does not say.
  const inside = /[^/]\.\w+$/.test(target) ? [] : sources.map((source) => `${target}/${nameOf(source)}`);
  const writes = isRemote && isRemotePath(target) ? [] : /\/$|^\.$/.test(target) ? inside : [target, ...inside];
  return { reads: sources, writes, removes: name === "mv" ? sources : [] };
}

function transferUses(name: string, args: string[]): FileUse {
  const isCurl = name === "curl";
  const uploads = valuesOf(
    args,
    names(isCurl ? "-T --upload-file -K --config" : "-i --post-file --body-file --input-file"),
  );
  const attached = args.flatMap((arg) => arg.match(/^(?:-[A-Za-z]+|(?:--[\w-]+=)?[\w[\]-]*=?)[@<]([^;]+)/)?.[1] ?? []);
  const writes = valuesOf(args, names(isCurl ? "-o --output" : "-O --output-document"));
  const keepsName = isCurl
    ? args.some((arg) => /^-[A-Za-z]*O[A-Za-z]*$|^--remote-name$/.test(arg))
    : writes.length === 0;
  const saved = keepsName ? args.filter((arg) => arg.includes("://")).map((url) => nameOf(url.split("?")[0]!)) : [];
  const local = args.filter((arg) => arg.startsWith("file://"));
  return { reads: [...uploads, ...attached, ...local], writes: [...writes, ...saved.filter(Boolean)] };
}

function gitUses(args: string[]): FileUse {
  const [verb = "", ...rest] = afterOptions(args, GIT_OPTIONS);
  const folders = valuesOf(args.slice(0, args.length - rest.length), ["-C", "--git-dir", "--work-tree"]);
  const paths = operandsOf(rest, [...TEXT_OPTIONS, "-S", "-G"]).slice(verb === "grep" ? 1 : 0).filter(couldBePath);
  const summarises = rest.some((arg) => /^--(?:stat|name-only|name-status|quiet)/.test(arg));
  const shows = /^(?:show|diff|blame|cat-file|grep)$/.test(verb) || verb === "log" && rest.includes("-p");
  if (shows && !summarises) return { names: folders, reads: paths.map((path) => path.slice(path.indexOf(":") + 1)) };
  if (verb === "rm" && !rest.includes("--cached")) return { names: folders, removes: paths };
  return { names: folders.concat(paths), writes: verb === "clone" ? paths.slice(1) : [] };
}
