import { formatBytes, formatCount } from "../format";
import { useLive } from "../state/query";
import { linkTo } from "../state/route";
import { Bar, Loaded, Tiles, TypeChips, ViewHeader } from "../widgets/layout";
import { Table } from "../widgets/table";

export function ArchetypesView() {
  const query = useLive("archetypes", {}, 500);
  return (
    <>
      <ViewHeader title="Archetypes" />
      <div class="scroll">
        <Loaded query={query}>
          {({ archetypes, memory }) => (
            <>
              <Tiles
                figures={{
                  Archetypes: formatCount(archetypes.length),
                  "Memory of entities": formatBytes(memory.entities),
                  "Memory of objects": formatBytes(memory.objects),
                  Collections: formatCount(memory.collections),
                }}
              />
              <Table
                label="Archetypes"
                rows={archetypes.toSorted((left, right) => right.bytes - left.bytes)}
                columns={[
                  {
                    title: "Entities",
                    class: "number",
                    cell: (row) => (
                      <a href={linkTo("entities", { with: row.types.join() })}>
                        {formatCount(row.entities)}
                      </a>
                    ),
                  },
                  {
                    title: "Fragments and tags",
                    class: "wide",
                    cell: (row) => <TypeChips names={row.types} />,
                  },
                  { title: "Chunks", class: "number", cell: (row) => formatCount(row.chunks) },
                  {
                    title: "Each",
                    class: "number",
                    cell: (row) => formatBytes(row.bytes / row.entities),
                  },
                  { title: "Memory", class: "number", cell: (row) => formatBytes(row.bytes) },
                  { title: "Share", cell: (row) => <Bar share={row.bytes / memory.entities} /> },
                ]}
              />
            </>
          )}
        </Loaded>
      </div>
    </>
  );
}
