// What every row of one property editor shares: where edits go, what is folded and what is wrong.
import { createContext } from "preact";
import { useContext, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import type { Edit, Property, Shape } from "../api/answers";
import { causeOf } from "../api/client";
import { type Json, type Path, startsWith } from "../api/json";
import { refreshStatus } from "../state/session";
import type { Choice } from "../widgets/picker";

export interface Problem {
  path: Path;
  cause: string;
}

/** Whatever owns the value: the running game, a draft of content or a function's arguments. */
export interface Host {
  /** Sends an edit, which it must fetch only when it is about to go, and shows the answer. */
  apply: (edit: () => Edit, gesture?: string) => Promise<void>;
  assetChoices: (base: string) => Choice[] | Promise<Choice[]>;
  assetLink: (base: string, id: string) => string | undefined;
  /** Content is checked as it is typed, and cannot refer to entities and live objects. */
  isContent?: boolean;
  problems?: Problem[];
  /** Leaves out the fields that content does not write. */
  hidesUnwritten?: boolean;
  showMore?: () => void;
}

/** A value and its place. */
export interface Slot {
  label: string;
  shape: Shape;
  value: Json | undefined;
  path: Path;
  /** The field that this is, or whose list it is in. */
  property?: Property;
  defaultValue?: Json;
  readonly: boolean;
}

interface EditOptions {
  /** Edits with the same gesture are undone together, and a later one may overtake the earlier. */
  gesture?: string;
  /** Afterwards, focus goes to this row; to its first control, or to what `control` selects. */
  focus?: Path;
  control?: string;
}

export interface Editor extends Host {
  problems: Problem[];
  edit: (edit: Edit, options?: EditOptions) => Promise<void>;
  isOpen: (path: Path) => boolean | undefined;
  setOpen: (path: Path, isOpen: boolean) => void;
  /** Unfolds down to a row and focuses it. */
  reveal: (path: Path) => void;
}

export const EditorContext = createContext<Editor | null>(null);

export function useEditor(): Editor {
  const editor = useContext(EditorContext);
  if (!editor) throw new Error("a property row needs an editor above it");
  return editor;
}

export function pathKey(path: Path): string {
  return path.join("/");
}

type Folds = Map<string, { path: Path; isOpen: boolean }>;

/** Where a list's element is after an edit of the element at `edited`; undefined if it is gone. */
function indexAfter(edit: Edit, edited: number, index: number): number | undefined {
  if (edit.op === "insert") return index + Number(index >= edited);
  if (index === edited) return edit.op === "move" ? edit.to : undefined;
  const closedUp = index - Number(index > edited);
  return edit.op === "move" ? closedUp + Number(closedUp >= edit.to) : closedUp;
}

/** Lets each fold stay with its element when a list is rearranged. */
function foldsAfter(edit: Edit, folds: Folds): Folds {
  const [list, edited] = [edit.path.slice(0, -1), edit.path.at(-1)];
  if (edit.op === "set" || edit.op === "reset" || typeof edited !== "number") return folds;
  const moved: Folds = new Map();
  for (const { path, isOpen } of folds.values()) {
    const index = startsWith(path, list) ? path[list.length] : undefined;
    const after = typeof index === "number" ? indexAfter(edit, edited, index) : index;
    if (index !== undefined && after === undefined) continue;
    const newPath = after === undefined ? path : path.with(list.length, after);
    moved.set(pathKey(newPath), { path: newPath, isOpen });
  }
  return moved;
}

function focusRow(root: Element, path: Path, control?: string) {
  const row = root.querySelector(`[data-path="${CSS.escape(pathKey(path))}"]`);
  const selector = control ?? ".fold, .control :is(input, textarea, select, button)";
  const element = row?.querySelector<HTMLElement>(selector);
  if (element) element.focus();
  else if (path.length) focusRow(root, control ? path : path.slice(0, -1));
}

/** Makes an editor, whose rows must all be inside the element that is given `root`. */
export function useNewEditor(host: Host) {
  const root = useRef<HTMLDivElement>(null);
  const [folds, setFolds] = useState<Folds>(new Map());
  const [refusal, setRefusal] = useState<Problem | null>(null);
  const [wanted, setWanted] = useState<EditOptions>({});
  const waiting = useMemo(() => new Map<string, { edit: Edit; done: Promise<void> }>(), []);

  useLayoutEffect(() => {
    if (root.current && wanted.focus) focusRow(root.current, wanted.focus, wanted.control);
  }, [wanted]);

  const setOpen = (path: Path, isOpen: boolean) =>
    setFolds((old) => new Map(old).set(pathKey(path), { path, isOpen }));

  const reveal = (path: Path, control?: string) => {
    const opened = control ? path.slice(0, -1) : path;
    opened.forEach((_, depth) => setOpen(path.slice(0, depth + 1), true));
    setWanted({ focus: path, control });
  };

  const send = async (edit: Edit, { gesture, focus, control }: EditOptions) => {
    const takeLatest = () => {
      const latest = waiting.get(gesture ?? "")?.edit ?? edit;
      waiting.delete(gesture ?? "");
      return latest;
    };
    try {
      await host.apply(takeLatest, gesture);
      setRefusal(null);
      setFolds((old) => foldsAfter(edit, old));
      if (focus) reveal(focus, control);
    } catch (error) {
      const isAddition = edit.op === "insert";
      setRefusal({ path: isAddition ? edit.path.slice(0, -1) : edit.path, cause: causeOf(error) });
    }
    void refreshStatus();
  };

  const edit = (edit: Edit, options: EditOptions = {}) => {
    if (!options.gesture) return send(edit, options);
    const done =
      waiting.get(options.gesture)?.done ?? Promise.resolve().then(() => send(edit, options));
    waiting.set(options.gesture, { edit, done });
    return done;
  };

  const problems = [...(host.problems ?? []), ...(refusal ? [refusal] : [])];
  const isOpen = (path: Path) => folds.get(pathKey(path))?.isOpen;
  const editor: Editor = { ...host, problems, edit, isOpen, setOpen, reveal };
  return { editor, root };
}
