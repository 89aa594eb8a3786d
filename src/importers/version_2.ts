import { sealCassette } from "../cassette/chain.ts";
import type { Cassette, Step } from "../cassette/format.ts";
import { CassetteError, linkProblem, readCassette } from "../cassette/read.ts";
import { fields, is, optional, text } from "../cassette/shape.ts";
import { isObject, type JsonObject } from "../core/json.ts";
import type { Hasher } from "../core/sha256.ts";
import { isoTime } from "./time.ts";
import { version2Problem, Version2Upgrade } from "./version_2_steps.ts";

/** A step as its file has it. */
export type StoredStep = { hash: string; payload: unknown };

/** A cassette of either version, as version 1. */
export interface OpenedCassette {
  cassette: Cassette;
  version: 1 | 2;
  /** For each step, what the file holds. Version 2 holds nothing for the end of a call that never ended. */
  stored: readonly (StoredStep | undefined)[];
}

const HEADER = fields({
  id: text,
  createdAt: is((time) => typeof time === "number" && isoTime(time) !== undefined),
  parentId: optional(text),
  forkedFromStepId: optional(text),
  steps: is(Array.isArray),
});

/** Verifies a parsed document by the rules of its own version. */
export function readEitherVersion(document: unknown, name: string, hasher: Hasher): OpenedCassette {
  if (isObject(document) && document.version === 2 && document.schema === undefined) {
    return readVersion2(document, name, hasher);
  }
  const cassette = readCassette(document, name, hasher);
  return { cassette, version: 1, stored: cassette.steps };
}

function readVersion2(document: JsonObject, name: string, hasher: Hasher): OpenedCassette {
  const badField = HEADER(document);
  if (badField) throw new CassetteError(name, `its ${badField.slice(1)} field is missing or invalid`);
  const { id, createdAt, parentId, forkedFromStepId, steps } = document as unknown as {
    id: string;
    createdAt: number;
    parentId?: string;
    forkedFromStepId?: string;
    steps: (Step & { id?: string })[];
  };
  const upgrade = new Version2Upgrade();
  const stored: (StoredStep | undefined)[] = [];
  steps.forEach((step, index) => {
    const before = steps[index - 1];
    const problem = linkProblem(withoutId(step), index, before?.hash ?? null, hasher) ?? version2Problem(step, before);
    if (problem) throw new CassetteError(name, `step ${index} ${problem}`, index);
    stored[upgrade.add(step)] = step;
  });
  const forkStep = forkedFromStepId?.match(/:(\d{1,9})$/)?.[1];
  const header = { id, createdAt: isoTime(createdAt)!, parentId, forkedAt: forkStep ? Number(forkStep) : undefined };
  return { cassette: readCassette(sealCassette(header, upgrade.finish(), hasher), name, hasher), version: 2, stored };
}

function withoutId(step: Step & { id?: string }): Step {
  if (!isObject(step)) return step;
  const { id: _id, ...link } = step;
  return link;
}
