// Values that name something else: tags, types, assets, objects and entities.
import type { Shape } from "../api/answers";
import { get } from "../api/client";
import { asObject, asText, isObject, type Json } from "../api/json";
import { allTypes, isA, shortName } from "../state/reflection";
import { linkHere, linkTo } from "../state/route";
import { Icon } from "../widgets/icon";
import { type Choice, NONE, PickerButton, typeChoice } from "../widgets/picker";
import { tagChoices, useSetter } from "./choice_controls";
import { type Editor, type Slot, useEditor } from "./editor";

const MOST_OFFERED = 1000;

/** How to choose a value of one shape. */
export interface Chooser {
  choices: () => Choice[] | Promise<Choice[]>;
  typedNote?: string;
  /** The value that a choice stands for, if it is not that string. */
  toValue?: (choice: string) => Json;
}

async function objectChoices(base?: string): Promise<Choice[]> {
  const { objects } = await get("objects", { class: base, limit: MOST_OFFERED });
  return objects.map((object) => ({
    value: object.target,
    label: `${shortName(object.type)} ${object.id ?? ""}`.trim(),
    note: object.target,
  }));
}

async function entityChoices(): Promise<Choice[]> {
  const { entities } = await get("entities", { limit: MOST_OFFERED });
  return entities.map((entity) => ({
    value: entity.target,
    doc: entity.types.map(shortName).join(", "),
  }));
}

export function referenceChooser(shape: Shape, editor: Editor): Chooser | undefined {
  switch (shape.kind) {
    case "gameplay_tag":
      return { choices: tagChoices, typedNote: "new tag" };
    case "type": {
      const types = allTypes().filter((type) => !shape.name || isA(type.name, shape.name));
      return { choices: () => types.map(typeChoice) };
    }
    case "asset":
      return { choices: () => editor.assetChoices(shape.name), typedNote: "as typed" };
    case "entity":
      return {
        choices: editor.isContent ? () => [] : entityChoices,
        typedNote: "as typed",
        toValue: (choice) => choice.replace(/^(entity:)?/, "entity:"),
      };
    case "object":
    case "weak_object":
      return {
        choices: () =>
          editor.isContent ? [] : objectChoices("name" in shape ? shape.name : undefined),
        toValue: (choice) => ({ $object: choice }),
      };
    default:
      return undefined;
  }
}

function linkOf({ shape, value }: Slot, editor: Editor): string | undefined {
  if (!value) return undefined;
  if (isObject(value)) return linkHere({ select: asText(value.$object) });
  if (shape.kind === "entity") return linkHere({ select: asText(value) });
  if (shape.kind === "type") return linkTo("modules", { type: asText(value) });
  return shape.kind === "asset" ? editor.assetLink(shape.name, asText(value)) : undefined;
}

export function ReferenceControl({ slot, chooser }: { slot: Slot; chooser: Chooser }) {
  const set = useSetter(slot);
  const link = linkOf(slot, useEditor());
  const { $type, $object } = asObject(slot.value);
  const text = $object
    ? `${shortName(asText($type))} ${asText($object)}`.trim()
    : asText(slot.value);
  return (
    <>
      <PickerButton
        class={text ? "choice" : "choice none"}
        label={`${slot.label}: ${text || "none"}`}
        disabled={slot.readonly}
        choices={async () => [NONE, ...(await chooser.choices())]}
        typedNote={chooser.typedNote}
        onPick={(choice) => set(choice ? (chooser.toValue?.(choice) ?? choice) : null)}
      >
        <span>{text || "none"}</span>
        <Icon name="expand" />
      </PickerButton>
      {link && (
        <a class="button bare" href={link} aria-label={`Open ${text}`} data-tip={`Open ${text}`}>
          <Icon name="link" />
        </a>
      )}
    </>
  );
}
