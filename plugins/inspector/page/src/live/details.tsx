// The panel that shows and edits whichever live value is selected.
import { useState } from "preact/hooks";
import type { LiveValue } from "../api/answers";
import { post } from "../api/client";
import { asText } from "../api/json";
import { EditorContext, useEditor, useNewEditor } from "../editor/editor";
import { Problems } from "../editor/row";
import { Fields, ValueRow } from "../editor/value_row";
import { useLive } from "../state/query";
import { allTypes, findType, gamesFirst, isEntityPart, shortName } from "../state/reflection";
import { go, linkHere, linkTo } from "../state/route";
import { Button } from "../widgets/button";
import { Doc, Loaded, TargetLink } from "../widgets/layout";
import { PickerButton, typeChoice } from "../widgets/picker";
import { FunctionCall } from "./function_call";
import { LIVE_ASSETS } from "./live_host";
import { AGENT } from "./statetree";

const ELEMENTS_AT_A_TIME = 200;

export function Details({ target }: { target: string }) {
  const [limit, setLimit] = useState(ELEMENTS_AT_A_TIME);
  const query = useLive("value", { target, limit });
  const { editor, root } = useNewEditor({
    ...LIVE_ASSETS,
    showMore: () => setLimit(limit + ELEMENTS_AT_A_TIME),
    apply: async (takeEdit, gesture) =>
      query.replace(await post("edit", () => ({ target, edits: [takeEdit()], gesture, limit }))),
  });
  const type = query.answer?.type;

  return (
    <aside class="details" aria-label="Details" data-region tabIndex={-1}>
      <header class="view-header">
        <h2>{type ? shortName(type) : target.startsWith("entity:") ? "Entity" : "Object"}</h2>
        <code class="subtitle">{target}</code>
        <Button
          class="end"
          icon="close"
          label="Close the details"
          onPress={() => go(linkHere({ select: undefined }))}
        />
      </header>
      <div class="scroll padded" ref={root}>
        <EditorContext value={editor}>
          <Loaded query={query}>
            {(live) => (live.type ? <ObjectDetails {...live} /> : <EntityDetails {...live} />)}
          </Loaded>
        </EditorContext>
      </div>
    </aside>
  );
}

function EntityDetails({ target, value }: LiveValue) {
  const editor = useEditor();
  const absent = () => allTypes().filter((type) => isEntityPart(type) && !(type.name in value));
  const add = (name: string) =>
    void editor.edit({ op: "set", path: [name], value: {} }, { focus: [name] });
  const remove = (name: string) =>
    void editor.edit({ op: "remove", path: [name] }, { focus: [], control: ".add" });
  return (
    <>
      {gamesFirst(Object.keys(value)).map((name) => (
        <ValueRow
          key={name}
          class="card"
          slot={{
            label: shortName(name),
            shape: { kind: "struct", name },
            value: value[name],
            path: [name],
            readonly: false,
          }}
          actions={
            <Button
              class="quiet"
              icon="close"
              label={`Remove ${shortName(name)}`}
              onPress={() => remove(name)}
            />
          }
        />
      ))}
      <Problems
        problems={editor.problems.filter((problem) => !(asText(problem.path[0]) in value))}
      />
      <div class="button-row" data-path="">
        <PickerButton
          class="add"
          icon="add"
          label="Add a fragment or tag"
          choices={() => absent().map(typeChoice)}
          onPick={add}
        >
          Add a fragment or tag
        </PickerButton>
        {AGENT in value && <a href={linkTo("statetree", { agent: target })}>Show its StateTree</a>}
      </div>
    </>
  );
}

function ObjectDetails({ target, type: typeName, value }: LiveValue) {
  const type = findType(typeName);
  const isDefault = target.startsWith("default:");
  const functions = isDefault ? [] : (type?.functions ?? []);
  return (
    <>
      <Doc text={type?.doc} />
      <Fields owner={{ value, path: [], readonly: false }} properties={type?.properties ?? []} />
      {!type?.properties?.length && <p class="doc">It has no properties.</p>}
      {functions.length > 0 && <h3>Functions</h3>}
      {functions.map((callee) => (
        <FunctionCall key={callee.name} callee={callee} target={target} />
      ))}
      {!isDefault && (
        <>
          <WhyAlive target={target} />
          <TargetLink target={`default:${typeName ?? ""}`}>
            Edit the defaults of its class
          </TargetLink>
        </>
      )}
    </>
  );
}

/** The answer takes a walk of the heap, so it is asked for seldom. */
function WhyAlive({ target }: { target: string }) {
  const chain = useLive("why", { target }, 5000).answer?.chain;
  return (
    <>
      <h3>Why it is alive</h3>
      <ol class="chain" aria-label="Why it is alive">
        {chain?.map((link) => (
          <li>{link}</li>
        ))}
      </ol>
      {chain?.length === 0 && (
        <p class="doc">Nothing refers to it, so the next collection frees it.</p>
      )}
    </>
  );
}
