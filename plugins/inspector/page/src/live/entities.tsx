import { useEffect, useState } from "preact/hooks";
import type { Answers } from "../api/answers";
import { summarize } from "../format";
import { useLive } from "../state/query";
import { gamesFirst, isTag, shortName } from "../state/reflection";
import { listParameter } from "../state/route";
import { Empty, Loaded, TargetLink, TypeChips, ViewHeader } from "../widgets/layout";
import { type Column, pageParameters, Pager, Table } from "../widgets/table";
import { EntityFilter, filterParameters } from "./entity_filter";

const GUESSED_COLUMNS = 3;

type Entity = Answers["entities"]["entities"][number];

/** The fragments that are filtered by; or else a few of the game's own, from a sample entity. */
function fragmentsToShow(sample: string[]): string[] {
  const asked = listParameter("with").filter((name) => !isTag(name));
  const guessed = gamesFirst(sample.filter((name) => !isTag(name)));
  return asked.length ? asked : guessed.slice(0, GUESSED_COLUMNS);
}

export function EntitiesView() {
  const [sample, setSample] = useState<string[]>([]);
  const shown = fragmentsToShow(sample);
  const query = useLive("entities", {
    ...filterParameters(),
    ...pageParameters(),
    values: shown.join(),
  });
  const [first] = query.answer?.entities ?? [];
  useEffect(() => {
    if (first && !shown.some((name) => first.types.includes(name))) setSample(first.types);
  }, [first]);

  const columns: Column<Entity>[] = [
    {
      title: "Entity",
      class: "code",
      cell: ({ target }) => (
        <TargetLink target={target}>{target.replace("entity:", "")}</TargetLink>
      ),
    },
    ...shown.map((name): Column<Entity> => ({
      title: shortName(name),
      class: "code",
      cell: ({ values }) => <span class="value">{summarize(values?.[name])}</span>,
    })),
    {
      title: shown.length ? "Also has" : "Has",
      class: "wide",
      cell: ({ types }) => <TypeChips names={types.filter((name) => !shown.includes(name))} />,
    },
  ];
  return (
    <>
      <ViewHeader title="Entities">
        <EntityFilter />
        {query.answer && <Pager total={query.answer.total} />}
      </ViewHeader>
      <div class="scroll">
        <Loaded query={query}>
          {({ entities, total }) =>
            entities.length ? (
              <Table label="Entities" rows={entities} columns={columns} />
            ) : (
              <Empty>{total ? "This page is past the last entity." : "No entity matches."}</Empty>
            )
          }
        </Loaded>
      </div>
    </>
  );
}
