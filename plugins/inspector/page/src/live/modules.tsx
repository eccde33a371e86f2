import { useState } from "preact/hooks";
import type { Answers } from "../api/answers";
import { formatBytes, formatCount, includesText } from "../format";
import { useContent } from "../state/query";
import { allTypes } from "../state/reflection";
import { linkHere, route } from "../state/route";
import { Doc, Loaded, Search, TargetLink, ViewHeader } from "../widgets/layout";
import { Table } from "../widgets/table";

export function ModulesView() {
  const query = useContent("modules");
  const { module, type } = route.value.parameters;
  return (
    <>
      <ViewHeader title="Modules" />
      <div class="scroll">
        <Loaded query={query}>{(answer) => <Modules {...answer} />}</Loaded>
        <Types key={type} module={module} firstSearch={type ?? ""} />
      </div>
    </>
  );
}

function Modules({ modules, plugins }: Answers["modules"]) {
  const versionOf = (plugin: string) => plugins.find(({ name }) => name === plugin)?.version ?? "";
  return (
    <Table
      label="Modules"
      rows={modules}
      columns={[
        {
          title: "Module",
          cell: ({ name }) => (
            <a
              href={linkHere({ module: name, type: undefined })}
              aria-current={name === route.value.parameters.module}
            >
              {name}
            </a>
          ),
        },
        { title: "Plugin", cell: ({ plugin }) => plugin && `${plugin} ${versionOf(plugin)}` },
        {
          title: "State",
          cell: ({ loaded }) => (
            <span class={loaded ? "chip good" : "chip"}>{loaded ? "loaded" : "not loaded"}</span>
          ),
        },
        { title: "Types", class: "number", cell: (row) => formatCount(row.types) },
        { title: "Depends on", class: "wide", cell: (row) => row.depends.join(", ") },
      ]}
    />
  );
}

function Types({ module, firstSearch }: { module?: string; firstSearch: string }) {
  const [search, setSearch] = useState(firstSearch);
  const types = allTypes().filter(
    (type) => (!module || type.module === module) && includesText(type.name, search),
  );
  return (
    <>
      <header class="section-header">
        <h2>{module ? `Types of ${module}` : "All types"}</h2>
        <Search label="Search types" value={search} onSearch={setSearch} />
      </header>
      <Table
        label="Types"
        rows={types}
        columns={[
          {
            title: "Type",
            cell: ({ name, kind }) =>
              kind === "class" ? <TargetLink target={`default:${name}`}>{name}</TargetLink> : name,
          },
          { title: "Kind", class: "muted", cell: (type) => [type.kind, ...type.flags].join(", ") },
          { title: "Size", class: "number", cell: (type) => formatBytes(type.size) },
          { title: "About", class: "wide", cell: (type) => <Doc text={type.doc} isBrief /> },
        ]}
      />
    </>
  );
}
