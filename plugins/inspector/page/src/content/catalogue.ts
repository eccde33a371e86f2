import type { AssetEntry, Catalogue } from "../api/answers";
import { isA, shortName } from "../state/reflection";
import { linkTo } from "../state/route";
import type { Choice } from "../widgets/picker";

export interface Place {
  file: string;
  index: number;
}

export function assetsOf(catalogue: Catalogue, accepts: (type: string) => boolean) {
  return catalogue.files.flatMap(({ file, assets }) =>
    assets.filter(({ type }) => type && accepts(type)).map((asset) => ({ ...asset, file })),
  );
}

export function assetChoices(assets: AssetEntry[]): Choice[] {
  return assets.flatMap(({ id, type }) => (id ? [{ value: id, note: shortName(type ?? "") }] : []));
}

export function linkToAsset({ file, index }: Place): string {
  return linkTo("content", { file, index });
}

/** The last, since that is the one that overrides. */
export function findAsset(catalogue: Catalogue, base: string, id: string): Place | undefined {
  return assetsOf(catalogue, (type) => isA(type, base) || isA(base, type)).findLast(
    (asset) => asset.id?.toLowerCase() === id.toLowerCase(),
  );
}
