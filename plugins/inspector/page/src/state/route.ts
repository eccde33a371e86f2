// What is on screen is in the address, so that links, reloading and Back all work.
import { signal } from "@preact/signals";
import { type Parameters, queryOf } from "../api/client";

interface Route {
  view: string;
  parameters: Partial<Record<string, string>>;
}

function readRoute(): Route {
  const [view = "", query] = location.hash.slice(1).split("?");
  return { view, parameters: Object.fromEntries(new URLSearchParams(query)) };
}

export const route = signal(readRoute());

addEventListener("hashchange", () => (route.value = readRoute()));

export function linkTo(view: string, parameters: Parameters = {}): string {
  return `#${view}${queryOf(parameters)}`;
}

/** A link to the present view, with some of its parameters changed. */
export function linkHere(changes: Parameters): string {
  return linkTo(route.value.view, { ...route.value.parameters, ...changes });
}

export function go(link: string) {
  location.hash = link;
  route.value = readRoute();
}

export function listParameter(name: string): string[] {
  return route.value.parameters[name]?.split(",") ?? [];
}
