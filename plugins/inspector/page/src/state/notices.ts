import { signal } from "@preact/signals";

export interface Notice {
  text: string;
  isError: boolean;
}

export const notice = signal<Notice | null>(null);

let expiry = 0;

/** Tells what happened. An error stays until it is dismissed or replaced. */
export function announce(text: string, isError = false) {
  notice.value = { text, isError };
  clearTimeout(expiry);
  if (!isError) expiry = window.setTimeout(() => (notice.value = null), 4000);
}
