import { useRef, useState } from "preact/hooks";
import { asText, exactInteger, type Json } from "../api/json";
import { type Slot, useEditor } from "./editor";
import { newGesture, TypedInput } from "./typed_input";

/** Beyond this, bounds only guard against nonsense, and a slider would be of no use. */
const WIDEST_SLIDER = 1e6;

function readInteger(text: string): Json | Error {
  return /^\s*-?\d+\s*$/.test(text) ? exactInteger(text) : new Error("Type a whole number.");
}

function readReal(text: string): Json | Error {
  if (/^(nan|-?inf)$/.test(text.trim())) return text.trim();
  return text.trim() && Number.isFinite(Number(text)) ? Number(text) : new Error("Type a number.");
}

function Slider(props: { slot: Slot; min: number; max: number; step: number }) {
  const { slot, ...range } = props;
  const editor = useEditor();
  const [dragged, setDragged] = useState<number | null>(null);
  const gesture = useRef(newGesture());
  const slide = async (value: number) => {
    setDragged(value);
    await editor.edit({ op: "set", path: slot.path, value }, { gesture: gesture.current });
    setDragged((latest) => (latest === value ? null : latest));
  };
  return (
    <input
      type="range"
      {...range}
      aria-label={`${slot.label} slider`}
      disabled={slot.readonly}
      value={dragged ?? Number(slot.value)}
      onPointerDown={() => (gesture.current = newGesture())}
      onFocus={() => (gesture.current = newGesture())}
      onInput={(event) => void slide(event.currentTarget.valueAsNumber)}
    />
  );
}

export function NumberControl({ slot, waitsForEnter }: { slot: Slot; waitsForEnter?: boolean }) {
  const isInteger = slot.shape.kind.includes("int");
  const min = Number(slot.property?.min ?? (slot.shape.kind.startsWith("uint") ? 0 : -Infinity));
  const max = Number(slot.property?.max ?? (slot.shape.kind === "uint8" ? 255 : Infinity));
  const hasSlider = max > min && max - min <= WIDEST_SLIDER;
  const size = isInteger || !hasSlider ? 1 : 10 ** (Math.floor(Math.log10(max - min)) - 2);
  const read = isInteger ? readInteger : readReal;

  const step = (text: string, steps: number) => {
    const value = read(text);
    if (typeof value === "bigint") return String(value + BigInt(steps));
    if (typeof value !== "number") return text;
    const next = Math.min(max, Math.max(min, value + steps * size));
    return String(isInteger ? next : Number(next.toPrecision(15)));
  };

  return (
    <>
      {hasSlider && <Slider slot={slot} min={min} max={max} step={size} />}
      <TypedInput
        slot={slot}
        text={asText(slot.value)}
        read={read}
        step={step}
        waitsForEnter={waitsForEnter}
      />
    </>
  );
}
