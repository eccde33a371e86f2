import { useRef, useState } from "preact/hooks";
import type { Asset, Catalogue, ContentError } from "../api/answers";
import { post } from "../api/client";
import { EditorContext, type Problem, type Slot, useEditor, useNewEditor } from "../editor/editor";
import { ReferenceControl } from "../editor/references";
import { Problems, Row } from "../editor/row";
import { StringControl } from "../editor/text_controls";
import { Fields } from "../editor/value_row";
import { announce } from "../state/notices";
import { useContent } from "../state/query";
import { findType, isA, shortName } from "../state/reflection";
import { go, linkTo } from "../state/route";
import { act } from "../state/session";
import { Button } from "../widgets/button";
import { Doc, Empty, Loaded } from "../widgets/layout";
import { assetChoices, assetsOf, findAsset, linkToAsset, type Place } from "./catalogue";
import { ErrorList } from "./error_list";
import { ITEM } from "./recipe_book";
import { save } from "./saving";
import { Source } from "./source";

function isIn(error: ContentError, { file, index }: Place): boolean {
  return error.file === file && error.index === index;
}

/** Beside its field, an error need not name its asset. */
function problemOf({ path, cause }: ContentError): Problem {
  return { path: path ?? [], cause: cause.replace(/ \(in \w+ ".*"\)$/, "") };
}

/** Which asset the boxes belong to. If another takes its index, they are replaced with it. */
function useSubject(asset?: Asset) {
  const subject = useRef({ key: 0, id: asset?.id, version: asset?.version });
  if (asset && asset.id !== subject.current.id)
    subject.current = { ...subject.current, key: subject.current.key + 1, id: asset.id };
  if (asset) subject.current.version = asset.version;
  return subject.current;
}

export function AssetEditor({ file, index, catalogue }: Place & { catalogue: Catalogue }) {
  const query = useContent("content/asset", { file, index });
  const subject = useSubject(query.answer);
  const [hidesUnwritten, setHidesUnwritten] = useState(false);
  const ownErrors = query.answer?.errors.filter((error) => isIn(error, { file, index })) ?? [];
  const { editor, root } = useNewEditor({
    isContent: true,
    hidesUnwritten,
    problems: ownErrors.map(problemOf),
    apply: async (takeEdit, gesture) => {
      const body = () => ({ file, index, version: subject.version, edits: [takeEdit()], gesture });
      const asset = await post("content/edit", body);
      Object.assign(subject, { id: asset.id, version: asset.version });
      query.replace(asset);
    },
    assetChoices: (base) => assetChoices(assetsOf(catalogue, (type) => isA(type, base))),
    assetLink: (base, id) => {
      const found = findAsset(catalogue, base, id);
      return found && linkToAsset(found);
    },
  });

  return (
    <Loaded query={query}>
      {(asset) => (
        <EditorContext value={editor}>
          <section class="grow stack" aria-label="Asset" data-region tabIndex={-1}>
            <header class="view-header">
              <h2>{asset.id ?? "(no id)"}</h2>
              <span class="subtitle">{shortName(asset.type ?? "")}</span>
              {isA(asset.type, ITEM) && (
                <a href={linkTo("recipes", { item: asset.id ?? "" })}>Recipe graph</a>
              )}
              <label class="end">
                <input
                  type="checkbox"
                  checked={hidesUnwritten}
                  onChange={() => setHidesUnwritten(!hidesUnwritten)}
                />
                Hide defaults
              </label>
              <Button disabled={!asset.writable} onPress={() => void deleteAsset(asset)}>
                Delete
              </Button>
            </header>
            <div class="scroll padded" ref={root}>
              <AssetFields key={subject.key} asset={asset} catalogue={catalogue} />
            </div>
          </section>
          <FilePanel asset={asset} />
        </EditorContext>
      )}
    </Loaded>
  );
}

async function deleteAsset({ file, index, id, version }: Asset) {
  if (!(await act("content/delete", { file, index, version }))) return;
  go(linkTo("content"));
  announce(`Deleted ${id ?? "the asset"}. Undo brings it back.`);
}

function AssetFields({ asset, catalogue }: { asset: Asset; catalogue: Catalogue }) {
  const { problems } = useEditor();
  const type = findType(asset.type);
  if (!type || !asset.value)
    return <Empty>Its class is unknown. Mend its "$type" in a text editor.</Empty>;

  const readonly = !asset.writable;
  const id: Slot = {
    label: "id",
    shape: { kind: "name" },
    value: asset.id,
    path: ["id"],
    readonly,
  };
  const parent: Slot = {
    label: "parent",
    shape: { kind: "asset", name: type.name },
    value: asset.parent,
    path: ["parent"],
    readonly,
  };
  const parents = () =>
    assetsOf(catalogue, (other) => isA(type.name, other)).filter((other) => other.id !== asset.id);
  return (
    <>
      <Doc text={type.doc} />
      <Problems problems={problems.filter((problem) => !problem.path.length)} />
      <Row
        slot={id}
        class="changed"
        tip="Other assets refer to it by this. They do not follow a new id."
      >
        <StringControl slot={id} isKey />
      </Row>
      <Row
        slot={parent}
        class={asset.parent ? "changed" : ""}
        tip="It starts as a copy of this asset."
      >
        <ReferenceControl slot={parent} chooser={{ choices: () => assetChoices(parents()) }} />
      </Row>
      <Fields
        owner={{ value: asset.value, path: [], readonly }}
        properties={type.properties?.filter(({ name }) => name !== "id") ?? []}
      />
    </>
  );
}

function FilePanel({ asset }: { asset: Asset }) {
  const editor = useEditor();
  const { file, errors } = asset;
  const discard = () => {
    if (confirm(`Discard all unsaved edits of ${file}?`)) void act("content/discard", { file });
  };
  return (
    <aside class="sidebar right wide stack" aria-label="File" data-region tabIndex={-1}>
      <header class="view-header">
        <code class="subtitle">
          {file}:{asset.line}
        </code>
        {!asset.writable && <span class="chip">read only</span>}
        {asset.unsaved && (
          <Button class="end" onPress={discard}>
            Discard
          </Button>
        )}
        {asset.unsaved && errors.length > 0 && (
          <Button onPress={() => void save({ file, force: true })}>Save anyway</Button>
        )}
      </header>
      <div class="scroll padded">
        {asset.conflict && (
          <p class="banner" role="alert">
            This file has changed on disk, so it will not be overwritten. Copy what you need from
            below, or from <code>content/.drafts/{file}</code>, then discard your edits.
          </p>
        )}
        <h3>Problems</h3>
        {errors.length ? (
          <ErrorList
            errors={errors}
            onFollow={(error) => {
              if (isIn(error, asset)) editor.reveal(error.path ?? []);
            }}
          />
        ) : (
          <p class="all-good">All content is valid.</p>
        )}
        <h3>Source</h3>
        <Source text={asset.source} />
      </div>
    </aside>
  );
}
