import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { formatCount, includesText } from "../format";
import { useQuery } from "../state/query";
import { go, linkHere, route } from "../state/route";
import { contentStamp } from "../state/session";
import { Graph, type GraphNode } from "../widgets/graph";
import { Empty, Loaded, Search, ViewHeader } from "../widgets/layout";
import { rovingLinks } from "../widgets/roving";
import { linkToAsset } from "./catalogue";
import { type Book, type Item, itemKey, loadBook, neighbourhoodOf, type Step } from "./recipe_book";

const MOST_LISTED = 200;
const NODE_WIDTH = 104;
const NODE_HEIGHT = 44;
const DEPTHS = [1, 2, 3, 4];

export function RecipesView() {
  const query = useQuery("recipes", loadBook, { stamp: contentStamp, rest: 500 });
  return <Loaded query={query}>{(book) => <Recipes book={book} />}</Loaded>;
}

function Recipes({ book }: { book: Book }) {
  const [search, setSearch] = useState("");
  const chosen = book.items.get(
    itemKey(route.value.parameters.item ?? book.recipes[0]?.owner.id ?? ""),
  );
  const matches = [...book.items.values()].filter(({ id, name }) =>
    includesText(`${id} ${name}`, search),
  );
  return (
    <div class="columns">
      <div class="sidebar narrow stack">
        <ViewHeader title="Recipes">
          <span class="subtitle end">{formatCount(book.recipes.length)} in all</span>
        </ViewHeader>
        <Search label="Search items" value={search} onSearch={setSearch} />
        <nav class="scroll link-list" aria-label="Items" {...rovingLinks("a")}>
          {matches.slice(0, MOST_LISTED).map((item) => (
            <a href={linkHere({ item: item.id })} aria-current={item === chosen}>
              <span>{item.name}</span>
            </a>
          ))}
          {matches.length > MOST_LISTED && (
            <p class="doc">Search to see the other {formatCount(matches.length - MOST_LISTED)}.</p>
          )}
        </nav>
      </div>
      {chosen ? <ItemGraph book={book} item={chosen} /> : <Empty>Choose an item.</Empty>}
    </div>
  );
}

function StepContent({ step }: { step: Step }) {
  switch (step.kind) {
    case "item":
      return (
        <a href={linkHere({ item: step.id })} data-tip={step.name}>
          <b>{step.name}</b>
          <small>{step.id}</small>
        </a>
      );
    case "recipe":
      return (
        <a href={linkToAsset(step.owner)} data-tip={`Edit it in ${step.owner.id}`}>
          <b>{step.station || "by hand"}</b>
          <small>{step.time ? `${step.time} s` : "at once"}</small>
        </a>
      );
    case "tag":
      return (
        <span data-tip={step.tag}>
          <b>{step.tag}</b>
          <small>any such item</small>
        </span>
      );
    case "rest":
      return <small>and {formatCount(step.count)} more</small>;
  }
}

function ItemGraph({ book, item }: { book: Book; item: Item }) {
  const depth = DEPTHS.find((depth) => String(depth) === route.value.parameters.depth) ?? 2;
  const { steps, edges } = neighbourhoodOf(book, item, depth);
  const nodes = steps.map(({ id, step, column }): GraphNode => ({
    id,
    column,
    height: NODE_HEIGHT,
    class: `step ${step.kind} ${column ? "" : "chosen"}`,
    content: <StepContent step={step} />,
  }));
  const canvas = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    canvas.current?.querySelector(".chosen")?.scrollIntoView({ block: "center", inline: "center" });
  }, [item.key, depth]);

  return (
    <section class="grow stack" aria-label="Item" data-region tabIndex={-1}>
      <header class="view-header">
        <h2>{item.name}</h2>
        <a href={linkToAsset(item)}>Edit</a>
        {!edges.length && <span class="subtitle">No recipe makes it or takes it.</span>}
        <label class="end">
          Crafts back
          <select
            value={depth}
            onChange={(event) => go(linkHere({ depth: event.currentTarget.value }))}
          >
            {DEPTHS.map((depth) => (
              <option value={depth}>{depth}</option>
            ))}
          </select>
        </label>
      </header>
      <div class="scroll dotted" ref={canvas}>
        <Graph label="Recipe graph" nodes={nodes} edges={edges} nodeWidth={NODE_WIDTH} />
      </div>
    </section>
  );
}
