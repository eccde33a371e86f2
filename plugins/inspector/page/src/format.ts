import { asText, isObject, type Json } from "./api/json";
import { enumWord, shortName } from "./state/reflection";

export function formatCount(count: number): string {
  return count.toLocaleString("en-US");
}

export function formatBytes(bytes: number): string {
  const power = Math.min(3, Math.floor(Math.log2(Math.max(bytes, 1)) / 10));
  const unit = ["B", "KiB", "MiB", "GiB"][power] ?? "";
  return `${(bytes / 1024 ** power).toFixed(power ? 1 : 0)} ${unit}`;
}

export function formatMilliseconds(milliseconds: number | null | undefined): string {
  if (milliseconds === null || milliseconds === undefined) return "–";
  return milliseconds < 1
    ? `${Math.round(milliseconds * 1000)} µs`
    : `${milliseconds.toFixed(2)} ms`;
}

/** `pre_physics` as `Pre physics`. */
export function formatWords(identifier: string): string {
  return identifier.charAt(0).toUpperCase() + identifier.slice(1).replaceAll("_", " ");
}

export function includesText(text: string | null, wanted: string): boolean {
  return (text ?? "").toLowerCase().includes(wanted.trim().toLowerCase());
}

const SUMMARY_PARTS = 4;

function isBlank(value: Json | undefined): boolean {
  return (
    value === null || value === "" || value === false || (Array.isArray(value) && !value.length)
  );
}

function summarizeInner(value: Json | undefined): string {
  if (!isObject(value) || value.$object) return summarize(value);
  return value.$type ? shortName(asText(value.$type)) : `(${summarize(value)})`;
}

/** One line that stands for a value, in a table or on a folded row. */
export function summarize(value: Json | undefined): string {
  if (typeof value === "number") return Number.isInteger(value) ? String(value) : value.toFixed(2);
  if (Array.isArray(value)) {
    const shown = value.slice(0, SUMMARY_PARTS).map(summarizeInner);
    return `[${shown.join(", ")}${value.length > shown.length ? ", …" : ""}]`;
  }
  if (!isObject(value)) return value === null ? "none" : enumWord(asText(value));
  if (value.$object) return asText(value.$object);
  const written = Array.isArray(value.$written) ? value.$written : undefined;
  return Object.entries(value)
    .filter(
      ([key, field]) =>
        field !== undefined && !key.startsWith("$") && (written?.includes(key) ?? !isBlank(field)),
    )
    .slice(0, SUMMARY_PARTS)
    .map(([key, field]) => `${key} ${summarizeInner(field)}`)
    .join(", ");
}
