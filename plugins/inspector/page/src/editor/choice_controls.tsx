import { get } from "../api/client";
import { asArray, asText, type Json } from "../api/json";
import { enumWord, findType } from "../state/reflection";
import type { Choice } from "../widgets/picker";
import { type Slot, useEditor } from "./editor";

export function useSetter(slot: Slot) {
  const editor = useEditor();
  return (value: Json) => void editor.edit({ op: "set", path: slot.path, value });
}

export function BoolControl({ slot }: { slot: Slot }) {
  const set = useSetter(slot);
  return (
    <input
      type="checkbox"
      aria-label={slot.label}
      aria-description={slot.property?.doc ?? undefined}
      disabled={slot.readonly}
      checked={slot.value === true}
      onChange={(event) => set(event.currentTarget.checked)}
    />
  );
}

export function enumChoices(typeName: string): Choice[] {
  const values = findType(typeName)?.values ?? [];
  return values.map(({ name, doc }) => ({ value: name, doc, label: enumWord(name) }));
}

export function EnumControl({ slot, typeName }: { slot: Slot; typeName: string }) {
  const set = useSetter(slot);
  const choices = enumChoices(typeName);
  const chosen = choices.find((choice) => choice.value === slot.value);
  return (
    <select
      aria-label={slot.label}
      aria-description={slot.property?.doc ?? undefined}
      data-tip={chosen?.doc}
      disabled={slot.readonly}
      value={chosen?.value ?? asText(slot.value)}
      onChange={(event) => set(event.currentTarget.value)}
    >
      {!chosen && <option>{asText(slot.value)}</option>}
      {choices.map((choice) => (
        <option value={choice.value} title={choice.doc ?? undefined}>
          {choice.label}
        </option>
      ))}
    </select>
  );
}

export function FlagsControl({ slot, typeName }: { slot: Slot; typeName: string }) {
  const set = useSetter(slot);
  const present = asArray(slot.value);
  const toggle = (choice: Choice, isOn: boolean) =>
    set(isOn ? [...present, choice.value] : present.filter((name) => name !== choice.value));
  return (
    <span class="flags" role="group" aria-label={slot.label}>
      {enumChoices(typeName).map((choice) => (
        <label data-tip={choice.doc}>
          <input
            type="checkbox"
            disabled={slot.readonly}
            checked={present.includes(choice.value)}
            onChange={(event) => toggle(choice, event.currentTarget.checked)}
          />
          {choice.label}
        </label>
      ))}
    </span>
  );
}

export async function tagChoices(): Promise<Choice[]> {
  return (await get("tags")).tags.map((value) => ({ value }));
}
