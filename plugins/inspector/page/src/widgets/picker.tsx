// One searchable list serves every choice that is too long for a <select>.
import { signal } from "@preact/signals";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { ReflectedType } from "../api/answers";
import { causeOf } from "../api/client";
import { formatCount, includesText } from "../format";
import { announce } from "../state/notices";
import { shortName } from "../state/reflection";
import { Button, type ButtonProps } from "./button";
import { Doc } from "./layout";
import { placeNear } from "./placement";

const MOST_SHOWN = 100;

export interface Choice {
  /** Empty for none. */
  value: string;
  label?: string;
  note?: string | null;
  doc?: string | null;
}

export const NONE: Choice = { value: "", label: "none" };

export function typeChoice(type: ReflectedType): Choice {
  const note = type.flags[0]?.replace("_", " ") ?? type.module;
  return { value: type.name, label: shortName(type.name), note, doc: type.doc };
}

interface Offer {
  label: string;
  choices: () => Choice[] | Promise<Choice[]>;
  /** What is typed may be chosen too, with this note. */
  typedNote?: string;
  onPick: (value: string) => void;
}

const opened = signal<(Offer & { anchor: HTMLElement }) | null>(null);

export function PickerButton(props: Offer & Omit<ButtonProps, "onPress">) {
  return <Button {...props} onPress={(anchor) => (opened.value = { ...props, anchor })} />;
}

export function PickerHost() {
  return opened.value && <Picker {...opened.value} />;
}

/** Exact matches first, then those that start with the search, then those that contain it. */
function rank(choices: Choice[], search: string, typedNote?: string): Choice[] {
  const wanted = search.trim().toLowerCase();
  const nameOf = (choice: Choice) => (choice.label ?? choice.value).toLowerCase();
  const score = (choice: Choice) =>
    Number(nameOf(choice) === wanted) + Number(nameOf(choice).startsWith(wanted));
  const matches = choices
    .filter((choice) => includesText(`${nameOf(choice)} ${choice.value}`, wanted))
    .sort((left, right) => score(right) - score(left));
  const isNew = typedNote && wanted && !matches.some((choice) => nameOf(choice) === wanted);
  return isNew ? [{ value: search.trim(), note: typedNote }, ...matches] : matches;
}

function Picker({ label, choices, typedNote, onPick, anchor }: Offer & { anchor: HTMLElement }) {
  const dialog = useRef<HTMLDialogElement>(null);
  const [all, setAll] = useState<Choice[] | null>(null);
  const [search, setSearch] = useState("");
  const [active, setActive] = useState(0);
  const matches = rank(all ?? [], search, typedNote);
  const shown = matches.slice(0, MOST_SHOWN);

  useLayoutEffect(() => {
    dialog.current?.showModal();
    Promise.resolve(choices()).then(setAll, (error: unknown) => announce(causeOf(error), true));
  }, []);
  useLayoutEffect(() => {
    if (dialog.current) placeNear(dialog.current, anchor);
  }, [all]);
  useLayoutEffect(() => {
    dialog.current?.querySelector("[aria-selected=true]")?.scrollIntoView({ block: "nearest" });
  }, [active]);

  const close = (choice?: Choice) => {
    dialog.current?.close();
    opened.value = null;
    anchor.focus();
    if (choice) onPick(choice.value);
  };
  const onKeyDown = (event: KeyboardEvent) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step) setActive((active + step + shown.length) % (shown.length || 1));
    else if (event.key === "Enter" && shown[active]) close(shown[active]);
    else if (event.key === "Escape" || event.key === "Tab") close();
    else return;
    event.preventDefault();
  };

  return (
    <dialog
      class="picker"
      ref={dialog}
      aria-label={label}
      onCancel={() => close()}
      onClick={(event) => {
        if (event.target === dialog.current) close();
      }}
    >
      <input
        role="combobox"
        aria-label="Search"
        aria-expanded
        aria-controls="choices"
        aria-activedescendant={shown[active] && `choice-${active}`}
        placeholder={label}
        autocomplete="off"
        value={search}
        onKeyDown={onKeyDown}
        onInput={(event) => {
          setSearch(event.currentTarget.value);
          setActive(0);
        }}
      />
      <ul id="choices" role="listbox" aria-label={label}>
        {shown.map((choice, index) => (
          <li
            id={`choice-${index}`}
            role="option"
            aria-label={choice.label ?? choice.value}
            aria-description={choice.doc ?? undefined}
            aria-selected={index === active}
            onPointerMove={() => setActive(index)}
            onClick={() => close(choice)}
          >
            <span>{choice.label ?? choice.value}</span>
            <small>{choice.note}</small>
            <Doc text={choice.doc} isBrief />
          </li>
        ))}
      </ul>
      {all && !shown.length && <footer>{typedNote ? "Type a name." : "There is none."}</footer>}
      {matches.length > shown.length && (
        <footer>
          {formatCount(matches.length - shown.length)} more; type to narrow them down.
        </footer>
      )}
    </dialog>
  );
}
