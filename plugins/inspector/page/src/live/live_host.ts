import { get } from "../api/client";
import type { Host } from "../editor/editor";
import { linkHere } from "../state/route";

const PAGE_SIZE = 1000;

async function assetChoices(base: string) {
  const choices = [];
  for (let offset = 0; ; offset += PAGE_SIZE) {
    const { objects } = await get("objects", { class: base, offset, limit: PAGE_SIZE });
    choices.push(...objects.flatMap(({ id, type }) => (id ? [{ value: id, note: type }] : [])));
    if (objects.length < PAGE_SIZE) return choices;
  }
}

/** How an editor finds the assets of the running game. */
export const LIVE_ASSETS: Pick<Host, "assetChoices" | "assetLink"> = {
  assetChoices,
  assetLink: (base, id) => linkHere({ select: `asset:${base}:${id}` }),
};
