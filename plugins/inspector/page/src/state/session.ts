// The page's only timer. All else is fetched when the status says that it may have changed.
import { batch, computed, signal } from "@preact/signals";
import type { Results, Status } from "../api/answers";
import { causeOf, get, post } from "../api/client";
import { announce } from "./notices";
import { loadReflection } from "./reflection";

const POLL_MILLISECONDS = 250;
const RETRY_MILLISECONDS = 2000;

export const status = signal<Status | null>(null);
export const connectionProblem = signal<string | null>(null);
export const hasWorld = computed(() => !!status.value?.world);

const returns = signal(0);

const frame = computed(() => (hasWorld.value ? (status.value?.frame ?? 0) : 0));

/** Changes when anything in the game may have. */
export const gameStamp = computed(() => `${frame.value}/${status.value?.revision ?? 0}`);

/** Changes with each edit and reload, and when the user comes back from a text editor. */
export const contentStamp = computed(() => `${status.value?.revision ?? 0}/${returns.value}`);

let asked = 0;
let shown = 0;

export async function refreshStatus() {
  const turn = ++asked;
  try {
    const latest = await get("status");
    if (latest.types_version !== status.peek()?.types_version) await loadReflection();
    if (turn < shown) return;
    shown = turn;
    batch(() => {
      status.value = latest;
      connectionProblem.value = null;
    });
  } catch (error) {
    connectionProblem.value = causeOf(error);
  }
}

export async function followStatus() {
  addEventListener("focus", () => returns.value++);
  for (;;) {
    if (!document.hidden) await refreshStatus();
    const pause = connectionProblem.peek() ? RETRY_MILLISECONDS : POLL_MILLISECONDS;
    await new Promise((resolve) => setTimeout(resolve, pause));
  }
}

/** Posts a request. If it is refused, this tells the user why and gives undefined. */
export async function act<Route extends keyof Results>(route: Route, body?: object) {
  try {
    return await post(route, body);
  } catch (error) {
    announce(causeOf(error), true);
    return undefined;
  } finally {
    void refreshStatus();
  }
}
