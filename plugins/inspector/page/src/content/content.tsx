import { useState } from "preact/hooks";
import type { Catalogue } from "../api/answers";
import { useContent } from "../state/query";
import { route } from "../state/route";
import { Button } from "../widgets/button";
import { Empty, Loaded, Search, ViewHeader } from "../widgets/layout";
import { AssetEditor } from "./asset_editor";
import { AssetList } from "./asset_list";
import { ErrorList } from "./error_list";
import { NewAsset } from "./new_asset";

export function ContentView() {
  const query = useContent("content");
  return <Loaded query={query}>{(catalogue) => <Content catalogue={catalogue} />}</Loaded>;
}

function Content({ catalogue }: { catalogue: Catalogue }) {
  const [search, setSearch] = useState("");
  const [isCreating, setCreating] = useState(false);
  const { file, index } = route.value.parameters;
  return (
    <div class="columns">
      <div class="sidebar stack">
        <ViewHeader title="Content">
          <Button class="end" icon="add" onPress={() => setCreating(true)}>
            New asset
          </Button>
        </ViewHeader>
        <Search label="Search assets" value={search} onSearch={setSearch} />
        <AssetList catalogue={catalogue} search={search} />
      </div>
      {file && index ? (
        <AssetEditor
          key={`${file}/${index}`}
          file={file}
          index={Number(index)}
          catalogue={catalogue}
        />
      ) : (
        <div class="grow scroll padded">
          <Empty>Choose an asset, or make a new one.</Empty>
          <ErrorList errors={catalogue.errors} />
        </div>
      )}
      {isCreating && <NewAsset catalogue={catalogue} onClose={() => setCreating(false)} />}
    </div>
  );
}
