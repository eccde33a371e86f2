import { useRef, useState } from "preact/hooks";
import type { Json } from "../api/json";
import { type Slot, useEditor } from "./editor";

interface TypedInputProps {
  slot: Slot;
  /** The value as it is shown while nobody types. */
  text: string;
  /** The value that a text stands for, or what is wrong with the text. */
  read: (text: string) => Json | Error;
  /** The text that an arrow key leads to. */
  step?: (text: string, steps: number) => string;
  /** Half-typed text would do harm, so it waits for Enter even in content. */
  waitsForEnter?: boolean;
  multiline?: boolean;
}

export function newGesture(): string {
  return crypto.randomUUID();
}

/**
 * A box whose text belongs to the user from the first key until Enter, Escape or leaving it, however
 * the value changes meanwhile. Content gets each key; a live value only the finished text.
 */
export function TypedInput({ slot, text, read, step, waitsForEnter, multiline }: TypedInputProps) {
  const editor = useEditor();
  const [shownDraft, setShownDraft] = useState<string | null>(null);
  const typing = useRef<{ draft: string; before: string; gesture: string; sent?: Promise<void> }>(
    null,
  );
  const isEager = editor.isContent && !waitsForEnter;

  const send = () => {
    const value = typing.current && read(typing.current.draft);
    if (!typing.current || value instanceof Error) return;
    const { gesture } = typing.current;
    typing.current.sent ??= editor.edit({ op: "set", path: slot.path, value }, { gesture });
  };
  const type = (draft: string, sendsNow = isEager) => {
    typing.current = {
      before: text,
      gesture: newGesture(),
      ...typing.current,
      draft,
      sent: undefined,
    };
    setShownDraft(draft);
    if (sendsNow) send();
  };
  const finish = async () => {
    const sent = typing.current?.sent;
    typing.current = null;
    await sent;
    setShownDraft(typingDraft());
  };
  const typingDraft = () => typing.current?.draft ?? null;
  const commit = () => {
    send();
    void finish();
  };

  const onKeyDown = (event: KeyboardEvent) => {
    const steps = { ArrowUp: 1, ArrowDown: -1 }[event.key];
    const shortcut = event.ctrlKey || event.metaKey ? event.key.toLowerCase() : "";
    if (slot.readonly || event.isComposing) return;
    if (event.key === "Enter" && !(multiline && event.shiftKey)) {
      event.preventDefault();
      if (!typing.current || !(read(typing.current.draft) instanceof Error)) commit();
    } else if (event.key === "Escape" && typing.current) {
      if (isEager) type(typing.current.before);
      void finish();
    } else if (shortcut === "s" || (steps && event.altKey)) {
      commit(); // Before the save, or before its element moves.
    } else if (steps && step) {
      event.preventDefault();
      type(step(typingDraft() ?? text, event.shiftKey ? 10 * steps : steps), true);
    } else if ((shortcut === "z" || shortcut === "y") && typing.current) {
      // Text that was never sent is the browser's to undo.
      if (typing.current.sent) void finish();
      else event.stopPropagation();
    }
  };

  const mistake = shownDraft ? read(shownDraft) : null;
  const shared = {
    value: shownDraft ?? text,
    readOnly: slot.readonly,
    spellcheck: false,
    "aria-label": slot.label,
    "aria-description": slot.property?.doc ?? undefined,
    "aria-invalid": mistake instanceof Error,
    onInput: (event: Event) => type((event.currentTarget as HTMLInputElement).value),
    onBlur: commit,
    onKeyDown,
  };
  return (
    <span class="typed">
      {multiline ? (
        <textarea rows={1} {...shared} />
      ) : (
        <input class={step && "number"} {...shared} />
      )}
      {mistake instanceof Error && <small role="alert">{mistake.message}</small>}
    </span>
  );
}
