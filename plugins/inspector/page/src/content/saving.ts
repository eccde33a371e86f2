import { announce } from "../state/notices";
import { act, hasWorld } from "../state/session";

/** Saves one file, or all that have edits. Content with errors is saved only by force. */
export async function save(options: { file?: string; force?: boolean } = {}) {
  const result = await act("content/save", options);
  if (!result) return;
  const saved = `Saved ${result.saved.join(", ")}.`;
  if (!result.saved.length) announce("There is nothing to save.");
  else if (result.reloaded || !hasWorld.peek()) announce(saved);
  else announce(`${saved} The game could not reload it; see the log.`, true);
}
