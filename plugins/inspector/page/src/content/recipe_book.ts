// Reads items and their recipes from content, and finds what surrounds one item.
import type { AssetValue } from "../api/answers";
import { get } from "../api/client";
import { asArray, asObject, asText, isObject, type Json } from "../api/json";
import { isA } from "../state/reflection";
import type { GraphEdge } from "../widgets/graph";
import type { Place } from "./catalogue";

export const ITEM = "KeelItemDefinition";

const PAGE_SIZE = 1000;
const MOST_FOR_EACH = 6;

export interface Item extends Place {
  kind: "item";
  key: string;
  id: string;
  name: string;
  tags: string[];
}

/** Any item with a tag. */
interface Tag {
  kind: "tag";
  key: string;
  tag: string;
}

interface Amount {
  step: Item | Tag;
  count: string;
}

interface Recipe {
  kind: "recipe";
  key: string;
  station: string;
  time: number;
  inputs: Amount[];
  outputs: Amount[];
  owner: Item;
}

/** Stands for what there is no room for. */
interface Rest {
  kind: "rest";
  key: string;
  count: number;
}

export type Step = Item | Tag | Recipe | Rest;

export interface Book {
  items: Map<string, Item>;
  recipes: Recipe[];
}

export function itemKey(id: string): string {
  return `item ${id.toLowerCase()}`;
}

async function loadItems(): Promise<AssetValue[]> {
  const all: AssetValue[] = [];
  for (;;) {
    const { assets, total } = await get("content/values", {
      class: ITEM,
      offset: all.length,
      limit: PAGE_SIZE,
    });
    all.push(...assets);
    if (all.length >= total || !assets.length) return all;
  }
}

function readItem({ id, file, index, value }: AssetValue): Item {
  const name = asText(isObject(value?.name) ? value.name.source : value?.name) || id;
  return {
    kind: "item",
    key: itemKey(id),
    id,
    name,
    tags: asArray(value?.tags).map(asText),
    file,
    index,
  };
}

function readAmounts(list: Json | undefined, items: Book["items"]): Amount[] {
  return asArray(list).flatMap((written) => {
    const { item, tag, count } = asObject(written);
    const anyWithTag: Tag = { kind: "tag", key: `tag ${asText(tag)}`, tag: asText(tag) };
    const step = tag ? anyWithTag : items.get(itemKey(asText(item)));
    return step ? [{ step, count: asText(count) }] : [];
  });
}

export async function loadBook(): Promise<Book> {
  const assets = (await loadItems()).filter((asset) => asset.id);
  const items = new Map(assets.map((asset) => [itemKey(asset.id), readItem(asset)]));
  // An heir repeats its parent's recipes, so equal ones are kept once.
  const recipes = new Map<string, Recipe>();
  for (const asset of assets) {
    const craftables = asArray(asset.value?.capabilities)
      .map(asObject)
      .filter(({ $type }) => isA(asText($type), "KeelCraftable"));
    for (const written of craftables.flatMap(({ recipes }) => asArray(recipes)).map(asObject)) {
      const [inputs, outputs] = [
        readAmounts(written.inputs, items),
        readAmounts(written.outputs, items),
      ];
      const facts = {
        station: asText(written.station),
        time: Number(written.time),
        inputs,
        outputs,
      };
      const key = JSON.stringify(facts, (name, value: Step) =>
        name === "step" ? value.key : value,
      );
      if (!recipes.has(key))
        recipes.set(key, { kind: "recipe", key, owner: readItem(asset), ...facts });
    }
  }
  return { items, recipes: [...recipes.values()] };
}

function accepts(wanted: Item | Tag, item: Item): boolean {
  if (wanted.kind === "item") return wanted.key === item.key;
  return item.tags.some((tag) =>
    `${tag}.`.toLowerCase().startsWith(`${wanted.tag}.`.toLowerCase()),
  );
}

interface Link {
  step: Step;
  count?: string;
}

function recipesWith(book: Book, side: "inputs" | "outputs", item: Item): Link[] {
  return book.recipes.flatMap((recipe) => {
    const amount = recipe[side].find(({ step }) => accepts(step, item));
    return amount ? [{ step: recipe, count: amount.count }] : [];
  });
}

function sourcesOf(book: Book, step: Step): Link[] {
  if (step.kind === "item") return recipesWith(book, "outputs", step);
  if (step.kind === "recipe") return step.inputs;
  if (step.kind === "rest") return [];
  return [...book.items.values()]
    .filter((item) => accepts(step, item))
    .map((item) => ({ step: item }));
}

function usesOf(book: Book, step: Step): Link[] {
  if (step.kind === "item") return recipesWith(book, "inputs", step);
  return step.kind === "recipe" ? step.outputs : [];
}

/**
 * What makes an item, `depth` crafts back, and what it makes. A step is drawn once in a column, and
 * followed only where it is first met, so that loops end and every arrow points to the right.
 */
export function neighbourhoodOf(book: Book, item: Item, depth: number) {
  const middle = { id: item.key, step: item as Step, column: 0 };
  const edges: GraphEdge[] = [];
  const spread = (direction: 1 | -1, columns: number, neighbours: typeof usesOf) => {
    const followed = new Set<string>();
    const queue = [middle];
    for (const { id, step, column: from } of queue) {
      if (followed.has(step.key) || (Math.abs(from) >= columns && step.kind !== "recipe")) continue;
      followed.add(step.key);
      const all = neighbours(book, step);
      const left = step.kind === "recipe" ? 0 : all.length - MOST_FOR_EACH;
      const rest: Link = { step: { kind: "rest", key: `rest ${id}`, count: left } };
      const column = from + direction;
      for (const link of left > 0 ? [...all.slice(0, MOST_FOR_EACH), rest] : all) {
        const next = { id: `${column} ${link.step.key}`, step: link.step, column };
        if (!queue.some((other) => other.id === next.id)) queue.push(next);
        const ends = direction > 0 ? { from: id, to: next.id } : { from: next.id, to: id };
        const label = Number(link.count) > 1 ? `×${link.count ?? ""}` : undefined;
        edges.push({ ...ends, label, dashed: !link.count });
      }
    }
    return queue.slice(1);
  };
  return { steps: [middle, ...spread(-1, 2 * depth, sourcesOf), ...spread(1, 2, usesOf)], edges };
}
