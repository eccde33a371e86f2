// Picks the editor for a value by its reflected shape. Rows nest through here, to any depth.
import type { Property, Shape } from "../api/answers";
import { asArray, asObject, asText, type JsonObject, startsWith, writeJson } from "../api/json";
import { summarize } from "../format";
import { allTypes, concreteClasses, findType, isEntityPart, shortName } from "../state/reflection";
import { Button } from "../widgets/button";
import { Icon } from "../widgets/icon";
import { NONE, PickerButton, typeChoice } from "../widgets/picker";
import { BoolControl, EnumControl, FlagsControl, useSetter } from "./choice_controls";
import { type Slot, useEditor } from "./editor";
import { ListRow } from "./list_row";
import { NumberControl } from "./number_control";
import { type Chooser, referenceChooser, ReferenceControl } from "./references";
import { Group, Row, type RowProps } from "./row";
import { StringControl, TextControl } from "./text_controls";

/** A struct with more fields than this starts folded, if it is in a list. */
const MOST_FIELDS_OPEN = 8;

export function ValueRow(props: RowProps) {
  const { shape } = props.slot;
  if ("element" in shape) return <ListRow {...props} shape={shape} />;
  if (shape.kind === "struct" || subtypeChooser(shape)) return <CompoundRow {...props} />;
  return (
    <Row {...props}>
      <Control slot={props.slot} />
    </Row>
  );
}

export function Control({ slot, isKey }: { slot: Slot; isKey?: boolean }) {
  const { shape } = slot;
  const chooser = referenceChooser(shape, useEditor());
  if (chooser) return <ReferenceControl slot={slot} chooser={chooser} />;
  switch (shape.kind) {
    case "bool":
      return <BoolControl slot={slot} />;
    case "string":
    case "name":
      return <StringControl slot={slot} isKey={isKey} />;
    case "text":
      return <TextControl slot={slot} />;
    case "enum": {
      const Choices = findType(shape.name)?.flags.includes("flags") ? FlagsControl : EnumControl;
      return <Choices slot={slot} typeName={shape.name} />;
    }
    default:
      return <NumberControl slot={slot} waitsForEnter={isKey} />;
  }
}

/** Offers the types that a polymorphic value can have. */
export function subtypeChooser(shape: Shape): Chooser | undefined {
  const toValue = ($type: string) => ({ $type });
  if (shape.kind === "instanced") {
    return { choices: () => concreteClasses(shape.name).map(typeChoice), toValue };
  }
  const structs = () =>
    allTypes()
      .filter((type) => type.kind === "struct")
      .sort((left, right) => Number(isEntityPart(right)) - Number(isEntityPart(left)));
  return shape.kind === "any" ? { choices: () => structs().map(typeChoice), toValue } : undefined;
}

function CompoundRow(props: RowProps) {
  const { slot } = props;
  const set = useSetter(slot);
  const value = asObject(slot.value);
  const chooser = subtypeChooser(slot.shape);
  const typeName = slot.shape.kind === "struct" ? slot.shape.name : asText(value.$type);
  const type = findType(typeName);
  const properties = type?.properties ?? [];
  const isElement = typeof slot.path.at(-1) === "number";
  const isDetail = slot.readonly
    ? slot.path.length > 1
    : isElement && properties.length > MOST_FIELDS_OPEN;
  const shownType = typeName ? shortName(typeName) : "none";

  const typePicker = chooser && (
    <PickerButton
      class={isElement ? "bare quiet" : `choice ${typeName ? "" : "none"}`}
      label={`Type of ${slot.label}: ${shownType}`}
      disabled={slot.readonly}
      choices={async () => [NONE, ...(await chooser.choices())]}
      onPick={(choice) => set(choice ? { $type: choice } : null)}
    >
      {!isElement && <span>{shownType}</span>}
      <Icon name="expand" />
    </PickerButton>
  );
  const ownName = isElement && !chooser ? asText(value.name) : "";
  const elementTitle = (
    <>
      <small>{slot.path.at(-1)}</small>
      {ownName || shownType}
    </>
  );

  return (
    <Group
      {...props}
      class={`${props.class ?? ""} ${isElement ? "card" : ""}`}
      title={props.title ?? (isElement ? elementTitle : undefined)}
      tip={props.tip ?? type?.doc ?? undefined}
      summary={summarize(ownName ? { ...value, name: undefined } : value)}
      control={typePicker}
      startsOpen={!isDetail}
      rows={properties.length ? () => <Fields owner={slot} properties={properties} /> : undefined}
    />
  );
}

function describe({ name, type, doc, min, max, flags = [] }: Property): string {
  const nameOf = (shape: Shape): string =>
    "element" in shape
      ? `${shape.kind} of ${nameOf(shape.element)}`
      : ("name" in shape && shape.name) || shape.kind;
  const bounds = Object.entries({ min, max }).filter(([, bound]) => (bound ?? null) !== null);
  const facts = [
    nameOf(type),
    ...bounds.map(([word, bound]) => `${word} ${String(bound)}`),
    ...flags,
  ];
  return `${doc ? `${doc}\n` : ""}${name}: ${facts.join(", ")}`;
}

type Owner = Pick<Slot, "value" | "path" | "readonly" | "defaultValue">;

/** The rows of a struct or an object. */
export function Fields({ owner, properties }: { owner: Owner; properties: Property[] }) {
  const editor = useEditor();
  const value = asObject(owner.value);
  const isWanted = ({ name, flags }: Property) =>
    !editor.isContent ||
    (!flags?.includes("transient") &&
      (!editor.hidesUnwritten ||
        asArray(value.$written).includes(name) ||
        editor.problems.some((problem) => startsWith(problem.path, [...owner.path, name]))));
  return (
    <>
      {properties.filter(isWanted).map((property) => (
        <Field key={property.name} owner={owner} value={value} property={property} />
      ))}
    </>
  );
}

function Field({
  owner,
  value,
  property,
}: {
  owner: Owner;
  value: JsonObject;
  property: Property;
}) {
  const editor = useEditor();
  const { name } = property;
  const ownerDefault = asObject(owner.defaultValue);
  const slot: Slot = {
    label: name,
    shape: property.type,
    value: value[name],
    path: [...owner.path, name],
    property,
    defaultValue:
      ownerDefault.$type === value.$type && name in ownerDefault
        ? ownerDefault[name]
        : property.default,
    // `readonly` keeps tools from changing a running game, and does not bind content.
    readonly: owner.readonly || (!editor.isContent && !!property.flags?.includes("readonly")),
  };
  const isChanged = editor.isContent
    ? asArray(value.$written).includes(name)
    : slot.defaultValue !== undefined && writeJson(slot.value) !== writeJson(slot.defaultValue);
  const reset = isChanged && !slot.readonly && (
    <Button
      icon="reset"
      label={`Reset ${name}`}
      onPress={() => void editor.edit({ op: "reset", path: slot.path }, { focus: slot.path })}
    />
  );
  return (
    <ValueRow
      slot={slot}
      tip={describe(property)}
      actions={reset}
      class={isChanged ? "changed" : ""}
    />
  );
}
