import { tryParse } from "./json.ts";
import { MAX_DEPTH } from "./limits.ts";
import { shorten } from "./words.ts";

const BACKSLASH = 92;

/** Where the string that opens at `start` has its closing quote, or the text's length when it has none. */
export function stringEnd(text: string, start: number): number {
  for (let end = text.indexOf('"', start + 1); end >= 0; end = text.indexOf('"', end + 1)) {
    let before = end - 1;
    while (text.charCodeAt(before) === BACKSLASH) before--;
    if ((end - before) % 2 === 1) return end;
  }
  return text.length;
}

/** What a line that is not JSON shows about its file, when it is one of the usual accidents. */
export function accidentOn(line: string, number: number): string | undefined {
  if (/^(?:<{7}|={7}|>{7}|\|{7})(?:\s|$)/.test(line)) {
    return `line ${number} is a git conflict marker. Resolve the conflict by taking one side whole`;
  }
  if (line.startsWith("version https://git-lfs")) {
    return `line ${number} shows that it is a Git LFS pointer, not the file itself. Run git lfs pull`;
  }
  if (/^\s*<(?:!doctype|html|\?xml)/i.test(line)) return `line ${number} shows that it is HTML or XML, not JSON`;
}

const EXPECTED = {
  value: "a value",
  firstValue: "a value or ]",
  key: "a key in double quotes",
  firstKey: "a key in double quotes or }",
  colon: "a colon",
  comma: "a comma or a closing bracket",
  end: "the end of the file",
};

/** Why a text is not one unambiguous JSON document, with the line. It is slow, and meant for a text that failed. */
export function faultIn(text: string): string {
  if (!text.trim()) return "it is empty";
  const token = /[ \t\r\n]*([\w.+-]+|[^]|$)/y;
  // For each bracket that is open: the keys so far of an object, or null for a list.
  const open: (Set<string> | null)[] = [];
  const afterValue = (): keyof typeof EXPECTED => open.length > 0 ? "comma" : "end";
  let expected: keyof typeof EXPECTED = "value";
  let at = 0;
  const line = (): number => lineAt(text, at);
  const cutOff = (): string =>
    `it is cut off: the JSON stops unfinished at line ${lineAt(text, text.trimEnd().length)}`;

  while (true) {
    let word = token.exec(text)![1]!;
    at = token.lastIndex - word.length;
    if (!word) return expected === "end" ? "it is too large to parse" : cutOff();
    if (word === '"') {
      const end = stringEnd(text, at);
      if (end === text.length && !text.slice(at).trimEnd().includes("\n")) return cutOff();
      word = text.slice(at, token.lastIndex = end + 1);
    }
    const keys = open.at(-1);
    const wantsValue: boolean = expected === "value" || expected === "firstValue";
    const mayClose = expected === "comma" || expected === "firstKey" || expected === "firstValue";
    if (mayClose && word === (keys ? "}" : "]")) {
      open.pop();
      expected = afterValue();
    } else if (expected === "comma" && word === ",") expected = keys ? "key" : "value";
    else if (expected === "colon" && word === ":") expected = "value";
    else if (wantsValue && (word === "{" || word === "[")) {
      if (open.push(word === "{" ? new Set() : null) > MAX_DEPTH) {
        return `line ${line()} nests more than ${MAX_DEPTH} deep, which is the limit`;
      }
      expected = word === "{" ? "firstKey" : "firstValue";
    } else {
      const value = tryParse(word);
      if (value === Infinity || value === -Infinity) return `line ${line()} has a number out of range`;
      if (wantsValue && value !== undefined) expected = afterValue();
      else if ((expected === "key" || expected === "firstKey") && typeof value === "string") {
        if (keys!.has(value)) return `line ${line()} repeats the key ${shorten(word, 60)}. Keep one`;
        keys!.add(value);
        expected = "colon";
      } else if (wantsValue && open.length > 0 && /^[\w-]/.test(word) && !text.slice(token.lastIndex).trim()) {
        return cutOff();
      } else return unexpected(text, at, word, expected);
    }
  }
}

function unexpected(text: string, at: number, word: string, expected: keyof typeof EXPECTED): string {
  const number = lineAt(text, at);
  const start = text.lastIndexOf("\n", at) + 1;
  const accident = accidentOn(text.slice(start, start + 100), number);
  if (accident) return accident;
  if (expected === "end" && word === "{") {
    return `line ${number} starts a second JSON document, as in a JSON Lines file`;
  }
  const where = `it is not JSON: line ${number} has`;
  if (word[0] === '"' && tryParse(word) === undefined) return `${where} a string with a line break or a bad escape`;
  if (word === "/") return `${where} a comment`;
  return `${where} ${word[0] === '"' ? shorten(word, 30) : JSON.stringify(shorten(word, 30))} in place of ${
    EXPECTED[expected]
  }`;
}

function lineAt(text: string, position: number): number {
  let line = 1;
  for (let at = text.indexOf("\n"); at >= 0 && at < position; at = text.indexOf("\n", at + 1)) line++;
  return line;
}
