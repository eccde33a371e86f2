// What the server says. docs/inspector-api.md explains each member.
import type { Json, JsonObject, Path } from "./json";

export type IntegerKind = `${"int" | "uint"}${8 | 16 | 32 | 64}`;

export type ListShape =
  | { kind: "array" | "set" | "fixed_array"; element: Shape }
  | { kind: "map"; key: Shape; element: Shape };

export type Shape =
  | { kind: "bool" | IntegerKind | "float" | "double" | "string" | "name" | "text" }
  | { kind: "gameplay_tag" | "entity" | "weak_object" | "any" }
  | { kind: "enum" | "struct" | "instanced" | "asset" | "object"; name: string }
  | { kind: "type"; name: string | null }
  | ListShape;

export interface Property {
  name: string;
  type: Shape;
  doc?: string | null;
  owner?: string;
  flags?: string[];
  min?: number | bigint | null;
  max?: number | bigint | null;
  meta?: Partial<Record<string, string>>;
  default?: Json;
}

export interface ReflectedFunction {
  name: string;
  doc: string | null;
  result: Shape | null;
  parameters: Property[];
}

export interface ReflectedType {
  name: string;
  kind: "struct" | "class" | "enum";
  doc: string | null;
  module: string | null;
  size: number;
  flags: string[];
  parent?: string | null;
  properties?: Property[];
  functions?: ReflectedFunction[];
  values?: { name: string; doc: string | null }[];
}

export type Edit =
  | { op: "set" | "insert"; path: Path; value?: Json }
  | { op: "remove" | "reset"; path: Path }
  | { op: "move"; path: Path; to: number };

export interface Status {
  project: string;
  mode: "run" | "edit";
  level: string | null;
  world: string | null;
  frame: number;
  time: number;
  paused: boolean;
  time_scale: number;
  entities: number;
  objects: number;
  position: string | null;
  types_version: number;
  revision: number;
  log: number;
  undo: string | null;
  redo: string | null;
  unsaved: string[];
}

export interface LiveValue {
  target: string;
  type: string | null;
  value: JsonObject;
}

export interface LogLine {
  number: number;
  level: "debug" | "info" | "warning" | "error";
  text: string;
}

export interface Processor {
  name: string;
  group: string;
  observer: boolean;
  phase: string;
  pass: number;
  stage: number;
  threading: string;
  why_threading: string;
  why_new_pass: string;
  why_new_stage: string;
  reads: string[];
  writes: string[];
  after: string[];
  triggers: string[];
  target: string | null;
  pass_ms: number | null;
}

export interface Bounds {
  min_x: number;
  min_y: number;
  max_x: number;
  max_y: number;
}

export interface ContentError {
  file: string | null;
  line: number | null;
  index: number | null;
  path: Path | null;
  cause: string;
}

export interface AssetEntry {
  index: number;
  type: string | null;
  id: string | null;
  parent: string | null;
}

export interface FileState {
  file: string;
  writable: boolean;
  unsaved: boolean;
  conflict: boolean;
}

export interface Catalogue {
  files: (FileState & { assets: AssetEntry[] })[];
  errors: ContentError[];
}

export interface Asset extends FileState, AssetEntry {
  line: number;
  source: string;
  version: string;
  value: JsonObject | null;
  errors: ContentError[];
}

export interface AssetValue {
  file: string;
  index: number;
  id: string;
  value: JsonObject | null;
}

interface Snapshots {
  snapshots: { id: number; frame: number; entities: number }[];
}

/** By the route of a GET. */
export interface Answers {
  status: Status;
  types: { types: ReflectedType[]; functions: ReflectedFunction[] };
  tags: { tags: string[] };
  value: LiveValue;
  snapshots: Snapshots;
  log: { lines: LogLine[]; next: number };
  entities: { total: number; entities: { target: string; types: string[]; values?: JsonObject }[] };
  map: {
    total: number;
    count: number;
    bounds: Bounds | null;
    groups: { types: string[]; count: number }[];
    points: string;
  };
  pick: { target: string | null };
  archetypes: {
    archetypes: { types: string[]; entities: number; chunks: number; bytes: number }[];
    memory: { entities: number; objects: number; collections: number };
  };
  objects: {
    total: number;
    classes: { name: string; count: number }[];
    objects: { target: string; type: string; id: string | null; outer: string | null }[];
  };
  why: { chain: string[] };
  subsystems: {
    subsystems: { target: string; type: string; lifetime: string; outer: string | null }[];
  };
  modules: {
    modules: {
      name: string;
      plugin: string | null;
      loaded: boolean;
      depends: string[];
      types: number;
    }[];
    plugins: { name: string; version: string | null }[];
  };
  schedule: {
    processors: Processor[];
    timings: {
      frame_ms: number;
      commands_ms: number;
      phases: Partial<Record<string, number>>;
    } | null;
  };
  content: Catalogue;
  "content/asset": Asset;
  "content/values": { total: number; assets: AssetValue[] };
}

/** By the route of a POST. */
export interface Results {
  edit: LiveValue;
  call: { result: Json };
  undo: { target: string | null; file: string | null };
  redo: Results["undo"];
  pause: Status;
  step: Status;
  snapshot: Snapshots;
  rewind: Status;
  "content/edit": Asset;
  "content/create": Asset;
  "content/delete": Catalogue;
  "content/discard": Catalogue;
  "content/save": { saved: string[]; reloaded: boolean };
}
