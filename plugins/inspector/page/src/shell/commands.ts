// What the toolbar and the keyboard can do from any view.
import { save } from "../content/saving";
import { announce } from "../state/notices";
import { act, hasWorld, status } from "../state/session";

export async function travel(direction: "undo" | "redo") {
  const changed = await act(direction);
  const verb = direction === "undo" ? "Undid" : "Redid";
  if (changed) announce(`${verb} an edit of ${changed.file ?? changed.target ?? "the game"}.`);
}

export function togglePause() {
  void act("pause", { paused: !status.peek()?.paused });
}

export function step() {
  void act("step", { frames: 1 });
}

/** Goes round the page's regions, as in a desktop program. */
function focusNextRegion(direction: number) {
  const regions = [...document.querySelectorAll<HTMLElement>("[data-region]")];
  const here = regions.findLastIndex((region) => region.contains(document.activeElement));
  regions.at((here + direction) % regions.length)?.focus();
}

function commandOf(event: KeyboardEvent): (() => unknown) | undefined {
  const key = event.key.toLowerCase();
  if (event.ctrlKey || event.metaKey) {
    // The box that has the focus must first send its text.
    if (key === "s") return () => setTimeout(() => void save());
    if ((event.target as Element).closest("dialog, input[type=search]")) return undefined;
    if (key === "z") return () => travel(event.shiftKey ? "redo" : "undo");
    return key === "y" ? () => travel("redo") : undefined;
  }
  if (key === "f6") return () => focusNextRegion(event.shiftKey ? -1 : 1);
  return hasWorld.peek() ? { f8: togglePause, f9: step }[key] : undefined;
}

export function runShortcut(event: KeyboardEvent) {
  const command = commandOf(event);
  if (command) event.preventDefault();
  command?.();
}
