import type { Message, Part } from "../cassette/messages.ts";
import { isObject, type Json, omit, tryParse } from "../core/json.ts";
import type { Block } from "./card.ts";

const ONE_LINE = 80;
// No SVG: it is a document, not a picture.
const PICTURE = /^data:image\/(?:png|jpeg|gif|webp);base64,[A-Za-z\d+/=]+$/;

export function jsonBlock(value: unknown, label?: string): Block {
  const indented = JSON.stringify(value, null, 2) ?? "null";
  const flat = indented.length < ONE_LINE * 4 ? indented.replace(/\n */g, " ") : indented;
  return { kind: "json", label, text: flat.length <= ONE_LINE ? flat : indented };
}

/** Text exactly as it is, coloured if it is JSON. */
function codeBlock(text: string, label?: string): Block {
  return { kind: /^\s*[[{]/.test(text) && tryParse(text) ? "json" : "code", label, text };
}

/** A value. Fields that hold several lines, such as a file or a command's output, get blocks of their own. */
export function valueBlocks(value: Json, label?: string): Block[] {
  if (typeof value === "string" && value) return [codeBlock(value, label)];
  if (!isObject(value)) return [jsonBlock(value, label)];
  const long = Object.keys(value).filter((key) => typeof value[key] === "string" && /\n./.test(value[key]));
  const rest = long.length > 0 && long.length === Object.keys(value).length ? [] : [omit(value, ...long)];
  return [
    ...rest.map((fields) => jsonBlock(fields, label)),
    ...long.map((key) => codeBlock(value[key] as string, label ? `${label}: ${key}` : key)),
  ];
}

export function partBlocks(part: Part): Block[] {
  switch (part.type) {
    case "text":
      return [{ kind: "prose", text: part.text }];
    case "reasoning":
      return [{ kind: "aside", label: "reasoning", text: part.text || "(not readable)" }];
    case "tool_call":
      return [{ kind: "call", label: `→ ${part.name}`, text: part.arguments }];
    case "tool_result": {
      const label = `${part.isError ? "error" : "result"} of ${part.name ?? part.id ?? "a tool"}`;
      if (typeof part.content === "string") return [codeBlock(part.content, label)];
      return part.content.flatMap(partBlocks).map((block) => ({ ...block, label }));
    }
    case "media": {
      const address = part.data ? `data:${part.mediaType};base64,${part.data}` : part.url ?? "";
      if (PICTURE.test(address)) return [{ kind: "image", text: address }];
      const text = /^data:|^$/.test(address) ? "(its content is in the raw step)" : address;
      return [{ kind: "aside", label: part.mediaType ?? "media", text }];
    }
    default:
      return [jsonBlock(part.extra ?? {}, part.kind)];
  }
}

/** A message's content, with its role on the first block. */
export function messageBlocks({ role, parts }: Message): Block[] {
  const [first = { kind: "aside", text: "(empty)" }, ...rest] = parts.flatMap(partBlocks);
  return [{ ...first, label: first.label ? `${role}: ${first.label}` : role }, ...rest];
}
