// The frame of a property: its name, its control, its actions and what is wrong with it.
import type { ComponentChildren } from "preact";
import { samePath, startsWith } from "../api/json";
import { Icon } from "../widgets/icon";
import { pathKey, type Problem, type Slot, useEditor } from "./editor";

export interface RowProps {
  slot: Slot;
  /** Buttons at the end of the row. */
  actions?: ComponentChildren;
  /** Shown in place of the slot's label. */
  title?: ComponentChildren;
  tip?: string;
  class?: string;
}

export function Problems({ problems }: { problems: Problem[] }) {
  return (
    <>
      {problems.map((problem) => (
        <p class="problem" role="alert">
          <Icon name="warning" />
          {problem.cause}
        </p>
      ))}
    </>
  );
}

export function Row(props: RowProps & { children: ComponentChildren }) {
  const { slot } = props;
  const problems = useEditor().problems.filter((problem) => startsWith(problem.path, slot.path));
  return (
    <div class={problems.length ? "property invalid" : "property"}>
      <div class={`row ${props.class ?? ""}`} data-path={pathKey(slot.path)}>
        <span class="name" data-tip={props.tip}>
          {props.title ?? slot.label}
        </span>
        <span class="control">{props.children}</span>
        <span class="actions">{props.actions}</span>
      </div>
      <Problems problems={problems} />
    </div>
  );
}

interface GroupProps extends RowProps {
  summary: string;
  control?: ComponentChildren;
  startsOpen: boolean;
  /** Makes the rows inside, which cost nothing while they are folded. Absent if there are none. */
  rows?: () => ComponentChildren;
}

export function Group(props: GroupProps) {
  const { slot, rows } = props;
  const editor = useEditor();
  const isOpen = !!rows && (editor.isOpen(slot.path) ?? props.startsOpen);
  const problems = editor.problems.filter((problem) =>
    (isOpen ? samePath : startsWith)(problem.path, slot.path),
  );
  const onKeyDown = (event: KeyboardEvent) => {
    if (event.altKey || (event.key !== "ArrowLeft" && event.key !== "ArrowRight")) return;
    editor.setOpen(slot.path, event.key === "ArrowRight");
  };
  return (
    <div class={`group ${props.class ?? ""}`} role="group" aria-label={slot.label}>
      <div class="row" data-path={pathKey(slot.path)}>
        <button
          type="button"
          class="name fold"
          aria-label={slot.label}
          aria-expanded={rows && isOpen}
          aria-description={props.tip}
          data-tip={props.tip}
          onClick={() => editor.setOpen(slot.path, !isOpen)}
          onKeyDown={onKeyDown}
        >
          <Icon name="right" />
          {props.title ?? slot.label}
        </button>
        <span class="control">
          {props.control}
          <span class="summary">{!isOpen && props.summary}</span>
        </span>
        <span class="actions">{props.actions}</span>
      </div>
      <Problems problems={problems} />
      {isOpen && <div class="rows">{rows()}</div>}
    </div>
  );
}
