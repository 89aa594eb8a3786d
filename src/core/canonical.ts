/**
 * The RFC 8785 form of a JSON value: sorted keys and no spacing. Fields that are `undefined` are left out, and a lone
 * surrogate, which the RFC refuses, is written as a lower-case `\udxxx` escape.
 */
export function canonical(value: unknown): string {
  if (typeof value !== "object" || value === null) return JSON.stringify(value) ?? "null";
  let text = "";
  if (Array.isArray(value)) {
    for (const item of value) text += (text && ",") + canonical(item);
    return `[${text}]`;
  }
  for (const key of Object.keys(value).sort()) {
    const field = (value as Record<string, unknown>)[key];
    if (field !== undefined) text += `${text && ","}${JSON.stringify(key)}:${canonical(field)}`;
  }
  return `{${text}}`;
}
