/** A credential found in a text, from `start` up to `end`. */
export interface Secret {
  kind: "secret" | "private-key";
  value: string;
  start: number;
  end: number;
}

// A token starts a word, or follows an escape such as `\n` or `%20`.
const WORD_START = String.raw`(?:(?<![A-Za-z0-9+_-])|(?<=\\[nrt]|%[0-9A-F]{2}))`;

/** Credentials that their issuers give a known shape. */
const TOKEN = new RegExp(
  `${WORD_START}(?:${
    [
      /sk-(?:ant|proj|svcacct|admin|or|blackbox)-[\w-]{12,}/,
      /sk-(?=[\w-]{0,200}[A-Z\d])[\w-]{20,}/,
      /[sr]k_(?:live|test)_\w{16,}/,
      /(?:gh[pousr]|gsk|hf|npm|whsec|r8)_[A-Za-z0-9]{30,}/,
      /(?:github_pat_|glpat-|xai-|pplx-|csk-|pypi-|ya29\.|xox[abeprs]-)(?=[\w-]{0,200}\d)[\w-]{20,}/,
      /A[KS]IA[A-Z0-9]{16}(?![A-Za-z0-9])/,
      /AIza[\w-]{35}/,
      /SG\.[\w-]{20,}\.[\w-]{20,}/,
      /eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]{8,}/,
    ].map((shape) => shape.source).join("|")
  })`,
  "g",
);

const PRIVATE_KEY =
  /-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----[\w+/=:,\s\\-]{16,}?(?:-----END [A-Z ]{0,30}-----|(?=[^\w+/=:,\s\\-]|$))/g;

const SECRET_NAME = "(?:api[_-]?key|access[_-]?key|private[_-]?key|secret(?:[_-]?key)?|passw(?:or)?d|passphrase|token)";
const NAMES_A_SECRET = new RegExp(`${SECRET_NAME}$`, "i");
// Paging cursors are called tokens too, and an agent must be able to send them back.
const NAMES_A_CURSOR = /(?:page|next|continuation|sync|cursor|stop|[be]os|pad)[_-]?token$/i;

/** Credentials that only their surroundings give away. The last group of each is the value. */
const ASSIGNED = new RegExp(
  String.raw`${SECRET_NAME}(\\?["']?[ \t]{0,4}[:=][ \t]{0,4}\\?["']?)([^\s"'\\,;&<>\`]{8,})`,
  "gi",
);
const AUTHORIZATION =
  /(?:Bearer|Authorization["']?: ?["']?(?:Basic|Token)) ((?=[\w.~+/-]{0,200}[\d=])[\w.~+/=-]{16,})/g;
const URL_PASSWORD = /:\/\/[^\s:/@"'\\]{0,100}:([^\s/@"'\\[$<{*]{3,200})@/g;

/** Every credential in the text, in order and without overlap. */
export function findSecrets(text: string): Secret[] {
  if (text.length < 10) return [];
  const found: Secret[] = [];
  const add = (kind: Secret["kind"], match: RegExpExecArray): void => {
    const value = match.at(-1)!;
    const start = match.index + match[0].lastIndexOf(value);
    found.push({ kind, value, start, end: start + value.length });
  };
  for (const match of text.matchAll(PRIVATE_KEY)) add("private-key", match);
  for (const pattern of [TOKEN, AUTHORIZATION, URL_PASSWORD]) {
    for (const match of text.matchAll(pattern)) add("secret", match);
  }
  for (const match of text.matchAll(ASSIGNED)) {
    const name = text.slice(Math.max(0, match.index - 16), match.index + match[0].indexOf(match[1]!));
    if (isSecretField(name, match[2]!)) add("secret", match);
  }
  let reached = 0;
  return found.sort((a, b) => a.start - b.start || b.end - a.end).filter((secret) => {
    if (secret.start < reached) return false;
    reached = secret.end;
    return true;
  });
}

/** Whether a field or variable of this name holds a credential, and not code, a placeholder or a mask. */
export function isSecretField(name: string, value: string): boolean {
  if (value.length < 8 || !NAMES_A_SECRET.test(name) || NAMES_A_CURSOR.test(name)) return false;
  if (/^[[$<{%*./~]|[\s(]|^[A-Z_]+$|^[A-Za-z_]+(?:[.[][A-Za-z_]\w*)+\W*$|^(?:your|example|change|xxx)/.test(value)) {
    return false;
  }
  return /\d/.test(value) && /\D/.test(value) || /[!@#$%^*+]/.test(value) || value.length >= 32;
}

/** The text with each credential replaced by what `mask` gives for it. */
export function maskSecrets(text: string, mask: (secret: Secret) => string): string {
  let masked = "";
  let at = 0;
  for (const secret of findSecrets(text)) {
    masked += text.slice(at, secret.start) + mask(secret);
    at = secret.end;
  }
  return at === 0 ? text : masked + text.slice(at);
}
