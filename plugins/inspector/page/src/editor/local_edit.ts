// Edits for a value that lives only in the page: the arguments of a call.
import type { Edit, Shape } from "../api/answers";
import { asArray, asObject, asText, type Json, type JsonObject, type Path } from "../api/json";
import { findType } from "../state/reflection";

function defaultsOf(typeName: string): JsonObject {
  const properties = findType(typeName)?.properties ?? [];
  return Object.fromEntries(properties.map((property) => [property.name, property.default]));
}

export function defaultOf(shape: Shape): Json {
  if ("element" in shape) return [];
  if (shape.kind === "struct") return defaultsOf(shape.name);
  if (shape.kind === "enum") {
    const type = findType(shape.name);
    return type?.flags.includes("flags") ? [] : (type?.values?.[0]?.name ?? null);
  }
  if (/int|float|double/.test(shape.kind)) return 0;
  if (/string|name|text/.test(shape.kind)) return "";
  return shape.kind === "bool" ? false : null;
}

/** Fills in the fields of a value that gives only its type. */
function completed(value: Json): Json {
  const { $type, $object } = asObject(value);
  return $type && !$object ? { ...defaultsOf(asText($type)), ...asObject(value) } : value;
}

function editedList(elements: Json[], element: Shape, index: number, edit: Edit): Json[] {
  if (edit.op === "insert")
    return elements.toSpliced(index, 0, completed(edit.value ?? defaultOf(element)));
  const rest = elements.toSpliced(index, 1);
  return edit.op === "move" ? rest.toSpliced(edit.to, 0, elements[index] ?? null) : rest;
}

/** Gives a changed copy of `value`. `path` is what remains of the edit's. */
export function edited(value: Json | undefined, shape: Shape, path: Path, edit: Edit): Json {
  const [step, ...rest] = path;
  if (step === undefined) return completed((edit.op === "set" ? edit.value : null) ?? null);

  if (typeof step === "string") {
    const fields = asObject(value);
    const type = findType(shape.kind === "struct" ? shape.name : asText(fields.$type));
    const property = type?.properties?.find(({ name }) => name === step);
    if (!property) return fields;
    const isReset = edit.op === "reset" && !rest.length;
    return {
      ...fields,
      [step]: isReset ? property.default : edited(fields[step], property.type, rest, edit),
    };
  }

  const elements = asArray(value);
  if (!("element" in shape)) return elements;
  if (shape.kind === "map" && edit.op === "insert" && !rest.length) {
    return [
      ...elements,
      [asArray(edit.value)[0] ?? defaultOf(shape.key), defaultOf(shape.element)],
    ];
  }
  if (!rest.length && edit.op !== "set") return editedList(elements, shape.element, step, edit);
  const half = shape.kind === "map" && rest[0] === 0 ? shape.key : shape.element;
  const inner: Shape = shape.kind === "map" ? { kind: "array", element: half } : shape.element;
  return elements.with(step, edited(elements[step], inner, rest, edit));
}
