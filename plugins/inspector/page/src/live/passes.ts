// Turns a phase's processors into a graph of passes.
import type { Processor } from "../api/answers";

/** Processors that are fused into one walk over the entities. */
export interface Pass {
  stage: number;
  milliseconds: number | null;
  processors: Processor[];
}

export function passesOf(processors: Processor[]): Pass[] {
  const passes = new Map<number, Pass>();
  for (const processor of processors) {
    const { pass: number, stage, pass_ms: milliseconds } = processor;
    const pass = passes.get(number) ?? { stage, milliseconds, processors: [] };
    pass.processors.push(processor);
    passes.set(number, pass);
  }
  return [...passes.values()];
}

function sharesData(earlier: Processor, later: Processor): boolean {
  return (
    earlier.writes.some((name) => later.reads.includes(name) || later.writes.includes(name)) ||
    earlier.reads.some((name) => later.writes.includes(name))
  );
}

function isOrdered(earlier: Processor, later: Processor): boolean {
  return later.after.some(
    (name) => name === earlier.name || `${earlier.group}.`.startsWith(`${name}.`),
  );
}

/** What each pass waits for, without what follows from the rest. */
export function dependenciesOf(passes: Pass[]) {
  const edges = [];
  const ancestors = new Map<Pass, Set<Pass>>();
  for (const later of passes) {
    const reached = new Set<Pass>();
    for (const earlier of passes.filter((pass) => pass.stage < later.stage).reverse()) {
      const holds = (relation: typeof sharesData) =>
        earlier.processors.some((first) =>
          later.processors.some((second) => relation(first, second)),
        );
      if (reached.has(earlier) || !(holds(sharesData) || holds(isOrdered))) continue;
      edges.push({ earlier, later, sharesData: holds(sharesData) });
      for (const pass of [earlier, ...(ancestors.get(earlier) ?? [])]) reached.add(pass);
    }
    ancestors.set(later, reached);
  }
  return edges;
}
