import { computed, signal } from "@preact/signals";
import type { ReflectedFunction, ReflectedType } from "../api/answers";
import { get } from "../api/client";

const types = signal(new Map<string, ReflectedType>());

/** The functions that belong to no class. */
export const freeFunctions = signal<ReflectedFunction[]>([]);

export async function loadReflection() {
  const answer = await get("types");
  answer.types.sort((left, right) => shortName(left.name).localeCompare(shortName(right.name)));
  types.value = new Map(answer.types.map((type) => [type.name, type]));
  freeFunctions.value = answer.functions;
}

export function findType(name: string | null | undefined): ReflectedType | undefined {
  return types.value.get(name ?? "");
}

export function allTypes(): ReflectedType[] {
  return [...types.value.values()];
}

export function isA(name: string | null | undefined, base: string): boolean {
  return name === base || (!!name && isA(findType(name)?.parent, base));
}

export function concreteClasses(base: string): ReflectedType[] {
  return allTypes().filter((type) => isA(type.name, base) && !type.flags.includes("abstract"));
}

/** Whether an entity can have it: a fragment of any sort, or a tag. */
export function isEntityPart(type: ReflectedType): boolean {
  return type.flags.some((flag) => flag === "tag" || flag.endsWith("fragment"));
}

export function isTag(name: string): boolean {
  return findType(name)?.flags.includes("tag") ?? false;
}

function wordsOf({ values = [] }: ReflectedType): [string, string][] {
  let prefix = values[0]?.name.replace(/[^_]*$/, "") ?? "";
  while (!values.every(({ name }) => name.startsWith(prefix)))
    prefix = prefix.replace(/[^_]*_$/, "");
  return values.map(({ name }) => [name, name.slice(prefix.length).toLowerCase()]);
}

const enumWords = computed(() => new Map(allTypes().flatMap(wordsOf)));

/** An enum's value, without what all of that enum's start with. Any other text stays as it is. */
export function enumWord(name: string): string {
  return enumWords.value.get(name) ?? name;
}

/** Puts the game's own types before Keel's. */
export function gamesFirst(names: string[]): string[] {
  const isKeels = (name: string) => Number(name !== shortName(name));
  return names.toSorted((left, right) => isKeels(left) - isKeels(right));
}

/** The name as content spells it. */
export function shortName(name: string): string {
  const short = name.replace(/^Keel(?=[A-Z])/, "");
  return types.peek().has(short) ? name : short;
}
