import { effect } from "@preact/signals";
import { render } from "preact";
import { runShortcut } from "./shell/commands";
import { Shell } from "./shell/shell";
import { currentView } from "./shell/views";
import { followStatus, status } from "./state/session";

effect(() => {
  const title = status.value
    ? `${currentView.value?.title ?? ""} · ${status.value.project}`
    : "Keel";
  if (document.title !== title) document.title = title;
});
addEventListener("keydown", runShortcut);
render(<Shell />, document.body);
void followStatus();
