import { useState } from "preact/hooks";
import { asText, isObject, type Json } from "../api/json";
import { Button } from "../widgets/button";
import type { Slot } from "./editor";
import { TypedInput } from "./typed_input";

export function StringControl({ slot, isKey }: { slot: Slot; isKey?: boolean }) {
  return (
    <TypedInput
      slot={slot}
      text={asText(slot.value)}
      read={(text) => text}
      waitsForEnter={isKey}
      multiline={slot.shape.kind === "string"}
    />
  );
}

const TEXT_PARTS = ["context", "key", "plural"];

/** A KeelText: a string, or an object if it has more than its source. */
export function TextControl({ slot }: { slot: Slot }) {
  const parts = isObject(slot.value) ? slot.value : { source: asText(slot.value) };
  const [isOpen, setOpen] = useState(isObject(slot.value));

  const withPart = (part: string, text: string): Json => {
    const changed = { ...parts, [part]: text };
    const given = TEXT_PARTS.filter((name) => changed[name]);
    const source = asText(changed.source);
    return given.length
      ? { ...Object.fromEntries(given.map((name) => [name, changed[name]])), source }
      : source;
  };
  const input = (part: string, label: string) => (
    <TypedInput
      slot={{ ...slot, label }}
      text={asText(parts[part])}
      read={(text) => withPart(part, text)}
      multiline
    />
  );

  return (
    <span class="text-parts">
      {input("source", slot.label)}
      <Button
        icon={isOpen ? "expand" : "right"}
        label={`${isOpen ? "Hide" : "Show"} the context, key and plural of ${slot.label}`}
        onPress={() => setOpen(!isOpen)}
      />
      {isOpen &&
        TEXT_PARTS.map((part) => (
          <label>
            {part}
            {input(part, `${slot.label} ${part}`)}
          </label>
        ))}
    </span>
  );
}
