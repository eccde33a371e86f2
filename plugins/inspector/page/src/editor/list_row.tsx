// Arrays, sets and maps: add, reorder, duplicate and remove.
import { useState } from "preact/hooks";
import type { ListShape, Shape } from "../api/answers";
import { asArray, asObject, asText, isObject, type Json } from "../api/json";
import { formatCount, summarize } from "../format";
import { shortName } from "../state/reflection";
import { Button } from "../widgets/button";
import { PickerButton } from "../widgets/picker";
import { enumChoices } from "./choice_controls";
import { type Editor, type Slot, useEditor } from "./editor";
import { type Chooser, referenceChooser } from "./references";
import { Group, Row, type RowProps } from "./row";
import { Control, subtypeChooser, ValueRow } from "./value_row";

const LONGEST_OPEN = 24;
const ROWS_AT_A_TIME = 200;

interface List extends Slot {
  shape: ListShape;
  elements: Json[];
  /** With those that the server has left out. */
  length: number;
}

function merges(list: List): boolean {
  return list.property?.meta?.merge !== undefined;
}

export function ListRow(props: RowProps & { shape: ListShape }) {
  const { slot, shape } = props;
  const editor = useEditor();
  const [shown, setShown] = useState(ROWS_AT_A_TIME);
  const given = asArray(slot.value);
  const leftOut = Number(asObject(given.at(-1)).$more ?? 0);
  const elements = leftOut ? given.slice(0, -1) : given;
  const list: List = { ...slot, shape, elements, length: elements.length + leftOut };
  const unseen = list.length - Math.min(shown, elements.length);

  const showMore = () => {
    setShown(shown + ROWS_AT_A_TIME);
    if (leftOut) editor.showMore?.();
  };
  const rows = () => (
    <>
      {elements.slice(0, shown).map((_, index) => (
        <Element list={list} index={index} />
      ))}
      {unseen > 0 && <Button onPress={showMore}>Show more ({formatCount(unseen)} left)</Button>}
    </>
  );
  const control = (
    <>
      <span class="count">{list.length ? formatCount(list.length) : "empty"}</span>
      {!slot.readonly && shape.kind !== "fixed_array" && <AddButton list={list} />}
    </>
  );
  return (
    <Group
      {...props}
      summary={list.length ? summarize(elements) : ""}
      control={control}
      startsOpen={list.length <= LONGEST_OPEN}
      rows={list.length ? rows : undefined}
    />
  );
}

/** A key must be new, so it is asked for before it is added. */
function keyChooser(shape: Shape, editor: Editor): Chooser | undefined {
  if (shape.kind === "enum") return { choices: () => enumChoices(shape.name) };
  if (shape.kind === "string" || shape.kind === "name")
    return { choices: () => [], typedNote: "new" };
  if (!shape.kind.includes("int")) return referenceChooser(shape, editor);
  const toValue = (text: string) => (/^-?\d+$/.test(text) ? BigInt(text) : text);
  return { choices: () => [], typedNote: "new", toValue };
}

function AddButton({ list }: { list: List }) {
  const editor = useEditor();
  const { shape } = list;
  const chooser =
    shape.kind === "array"
      ? (subtypeChooser(shape.element) ?? referenceChooser(shape.element, editor))
      : keyChooser(shape.kind === "map" ? shape.key : shape.element, editor);
  const path = [...list.path, list.length];
  const insert = (value?: Json) => {
    const element = shape.kind === "map" && value !== undefined ? [value] : value;
    void editor.edit({ op: "insert", path, value: element }, { focus: path });
  };
  const button = {
    class: "add",
    icon: "add",
    label: `Add to ${list.label}`,
    children: "Add",
  } as const;
  if (!chooser) return <Button {...button} onPress={() => insert()} />;

  const taken = merges(list) ? list.elements.map((element) => asObject(element).$type) : [];
  return (
    <PickerButton
      {...button}
      choices={async () =>
        (await chooser.choices()).filter((choice) => !taken.includes(choice.value))
      }
      typedNote={chooser.typedNote}
      onPick={(choice) => insert(chooser.toValue?.(choice) ?? choice)}
    />
  );
}

/** A copy that writes only the fields that the original does. */
function copyOf(value: Json): Json {
  if (Array.isArray(value)) return value.map(copyOf);
  if (!isObject(value)) return value;
  const isKept = (key: string) =>
    !value.$written || key === "$type" || asArray(value.$written).includes(key);
  const kept = Object.entries(value).filter(([key]) => isKept(key));
  return Object.fromEntries(kept.map(([key, field]) => [key, copyOf(field ?? null)]));
}

function Element({ list, index }: { list: List; index: number }) {
  const editor = useEditor();
  const value = list.elements[index] ?? null;
  const { $type, $object } = asObject(value);
  const path = [...list.path, index];
  const label = `${$type && !$object ? shortName(asText($type)) : list.label} ${index}`;
  const slot: Slot = {
    label,
    shape: list.shape.element,
    value,
    path,
    property: list.property,
    readonly: list.readonly,
  };
  const isOrdered = !list.readonly && list.shape.kind === "array";

  const move = (to: number, control?: string) => {
    if (!isOrdered || to < 0 || to >= list.length) return;
    void editor.edit({ op: "move", path, to }, { focus: [...list.path, to], control });
  };
  const duplicate = () => {
    const next = [...list.path, index + 1];
    void editor.edit({ op: "insert", path: next, value: copyOf(value) }, { focus: next });
  };
  const remove = () =>
    void editor.edit({ op: "remove", path }, { focus: list.path, control: ".add" });
  const onKeyDown = (event: KeyboardEvent) => {
    const step = { ArrowUp: -1, ArrowDown: 1 }[event.key];
    if (!event.altKey || !step) return;
    event.preventDefault();
    event.stopPropagation();
    move(index + step);
  };

  const actions = !list.readonly && list.shape.kind !== "fixed_array" && (
    <span class="quiet">
      {isOrdered && (
        <>
          <Button
            class="up"
            icon="up"
            label={`Move ${label} up`}
            disabled={index === 0}
            onPress={() => move(index - 1, ".up")}
          />
          <Button
            class="down"
            icon="down"
            label={`Move ${label} down`}
            disabled={index === list.length - 1}
            onPress={() => move(index + 1, ".down")}
          />
          {!merges(list) && (
            <Button icon="duplicate" label={`Duplicate ${label}`} onPress={duplicate} />
          )}
        </>
      )}
      <Button icon="close" label={`Remove ${label}`} onPress={remove} />
    </span>
  );

  const isPlain =
    !("element" in slot.shape) && slot.shape.kind !== "struct" && !subtypeChooser(slot.shape);
  return (
    <div class="element" onKeyDown={onKeyDown}>
      {list.shape.kind === "map" ? (
        <Pair slot={slot} keyShape={list.shape.key} actions={actions} />
      ) : (
        <ValueRow
          slot={slot}
          actions={actions}
          title={isPlain ? <small>{index}</small> : undefined}
        />
      )}
    </div>
  );
}

function Pair({ slot, keyShape, actions }: RowProps & { keyShape: Shape }) {
  const [key, value] = asArray(slot.value);
  const keySlot: Slot = {
    label: "key",
    shape: keyShape,
    value: key,
    path: [...slot.path, 0],
    readonly: slot.readonly,
  };
  const rows = () => (
    <>
      {keyShape.kind === "struct" ? (
        <ValueRow slot={keySlot} />
      ) : (
        <Row slot={keySlot}>
          <Control slot={keySlot} isKey />
        </Row>
      )}
      <ValueRow slot={{ ...slot, label: "value", value, path: [...slot.path, 1] }} />
    </>
  );
  return (
    <Group
      slot={slot}
      class="card"
      title={summarize(key) || "none"}
      summary={summarize(value)}
      actions={actions}
      startsOpen
      rows={rows}
    />
  );
}
