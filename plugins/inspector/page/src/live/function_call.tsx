import { useRef, useState } from "preact/hooks";
import type { Edit, ReflectedFunction } from "../api/answers";
import type { Json, JsonObject } from "../api/json";
import { EditorContext, useNewEditor } from "../editor/editor";
import { defaultOf, edited } from "../editor/local_edit";
import { Fields, ValueRow } from "../editor/value_row";
import { announce } from "../state/notices";
import { act } from "../state/session";
import { Button } from "../widgets/button";
import { Doc } from "../widgets/layout";
import { LIVE_ASSETS } from "./live_host";

/** A button that calls a reflected function, with its arguments and its last result. */
export function FunctionCall({ callee, target }: { callee: ReflectedFunction; target?: string }) {
  const name = callee.name.replace(/^[^.]*\./, "");
  const defaults = callee.parameters.map(({ name, type }) => [name, defaultOf(type)] as const);
  const [shown, setShown] = useState<JsonObject>(Object.fromEntries(defaults));
  const latest = useRef(shown);
  const [outcome, setOutcome] = useState<{ result: Json }>();

  const apply = (takeEdit: () => Edit) => {
    const edit = takeEdit();
    const [first, ...rest] = edit.path;
    const parameter = callee.parameters.find(({ name }) => name === first);
    if (parameter) {
      const value = edited(latest.current[parameter.name], parameter.type, rest, edit);
      latest.current = { ...latest.current, [parameter.name]: value };
      setShown(latest.current);
    }
    return Promise.resolve();
  };
  const { editor, root } = useNewEditor({ ...LIVE_ASSETS, apply });

  const call = async () => {
    const answer = await act("call", { function: callee.name, target, arguments: latest.current });
    setOutcome(answer);
    if (answer) announce(`Called ${name}.`);
  };

  return (
    <div class="function" role="group" aria-label={name} ref={root}>
      <Button icon="play" label={`Call ${name}`} onPress={() => void call()}>
        {name}
      </Button>
      <Doc text={callee.doc} />
      <EditorContext value={editor}>
        <Fields
          owner={{ value: shown, path: [], readonly: false }}
          properties={callee.parameters}
        />
        {outcome && callee.result && (
          <ValueRow
            slot={{
              label: "result",
              shape: callee.result,
              value: outcome.result,
              path: ["$result"],
              readonly: true,
            }}
          />
        )}
      </EditorContext>
    </div>
  );
}
