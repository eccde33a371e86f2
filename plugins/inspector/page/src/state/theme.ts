import { effect, signal } from "@preact/signals";

const STORAGE_KEY = "keel-theme";
const systemIsDark = matchMedia("(prefers-color-scheme: dark)");

function preferredTheme(): string {
  return localStorage.getItem(STORAGE_KEY) ?? (systemIsDark.matches ? "dark" : "light");
}

export const theme = signal(preferredTheme());

systemIsDark.addEventListener("change", () => (theme.value = preferredTheme()));

effect(() => {
  document.documentElement.dataset.theme = theme.value;
});

export function switchTheme() {
  theme.value = theme.value === "dark" ? "light" : "dark";
  localStorage.setItem(STORAGE_KEY, theme.value);
}
