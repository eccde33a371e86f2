import type { Catalogue } from "../api/answers";
import { formatCount, includesText } from "../format";
import { shortName } from "../state/reflection";
import { route } from "../state/route";
import { Icon } from "../widgets/icon";
import { Empty } from "../widgets/layout";
import { rovingLinks } from "../widgets/roving";
import { linkToAsset } from "./catalogue";

const MOST_IN_A_FILE = 200;

export function AssetList({ catalogue, search }: { catalogue: Catalogue; search: string }) {
  const chosen = route.value.parameters;
  const files = catalogue.files
    .map((entry) => ({
      ...entry,
      assets: entry.assets.filter(({ id, type }) =>
        [id, type, entry.file].some((text) => includesText(text, search)),
      ),
    }))
    .filter(({ assets, unsaved }) => assets.length || unsaved);
  const hasError = (file: string, index: number) =>
    catalogue.errors.some((error) => error.file === file && error.index === index);

  return (
    <nav class="scroll link-list" aria-label="Assets" {...rovingLinks("a")}>
      {files.map(({ file, assets, unsaved, writable }) => (
        <section key={file}>
          <h3>
            <span>{file}</span>
            {unsaved && <span class="chip warning">unsaved</span>}
            {!writable && <span class="chip">read only</span>}
          </h3>
          {assets.slice(0, MOST_IN_A_FILE).map(({ index, id, type }) => (
            <a
              href={linkToAsset({ file, index })}
              aria-current={chosen.file === file && chosen.index === String(index)}
            >
              <span>{id ?? "(no id)"}</span>
              {hasError(file, index) && (
                <span class="error" role="img" aria-label="has errors">
                  <Icon name="warning" />
                </span>
              )}
              <small>{shortName(type ?? "unknown")}</small>
            </a>
          ))}
          {assets.length > MOST_IN_A_FILE && (
            <p class="doc">
              Search to see the other {formatCount(assets.length - MOST_IN_A_FILE)}.
            </p>
          )}
        </section>
      ))}
      {!files.length && <Empty>{search ? "No asset matches." : "There is no content yet."}</Empty>}
    </nav>
  );
}
