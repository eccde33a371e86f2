import { formatCount, formatWords } from "../format";
import { useLive } from "../state/query";
import { allTypes, findType, shortName } from "../state/reflection";
import { go, linkHere, route } from "../state/route";
import { Icon } from "../widgets/icon";
import { Doc, Loaded, TargetLink, ViewHeader } from "../widgets/layout";
import { PickerButton, typeChoice } from "../widgets/picker";
import { type Column, pageParameters, Pager, Table } from "../widgets/table";

type ObjectColumn = Column<{ target: string; type: string; outer: string | null }>;

const CLASS: ObjectColumn = {
  title: "Class",
  cell: (row) => <TargetLink target={row.target}>{shortName(row.type)}</TargetLink>,
};
const OBJECT: ObjectColumn = { title: "Object", class: "code", cell: (row) => row.target };
const OUTER: ObjectColumn = {
  title: "Outer",
  class: "code",
  cell: (row) => row.outer && <TargetLink target={row.outer} />,
};
const ABOUT: ObjectColumn = {
  title: "About",
  class: "wide",
  cell: (row) => <Doc text={findType(row.type)?.doc} isBrief />,
};

export function ObjectsView() {
  const chosen = route.value.parameters.class;
  const query = useLive("objects", { class: chosen, ...pageParameters() }, 1000);
  const classChoices = () => {
    const countOf = (name: string) =>
      query.answer?.classes.find((other) => other.name === name)?.count ?? 0;
    const classes = allTypes()
      .filter((type) => type.kind === "class")
      .map((type) => ({ ...typeChoice(type), count: countOf(type.name) }))
      .sort((left, right) => right.count - left.count)
      .map((choice) => ({ ...choice, note: choice.count ? formatCount(choice.count) : null }));
    return [{ value: "", label: "All classes" }, ...classes];
  };
  return (
    <>
      <ViewHeader title="Objects">
        <PickerButton
          label="Filter by class"
          choices={classChoices}
          onPick={(name) => go(linkHere({ class: name, page: undefined }))}
        >
          {chosen ? shortName(chosen) : "All classes"}
          <Icon name="expand" />
        </PickerButton>
        {query.answer && <Pager total={query.answer.total} />}
      </ViewHeader>
      <div class="scroll">
        <Loaded query={query}>
          {({ objects }) => (
            <Table
              label="Objects"
              rows={objects}
              columns={[CLASS, { title: "Id", cell: (row) => row.id }, OBJECT, OUTER, ABOUT]}
            />
          )}
        </Loaded>
      </div>
    </>
  );
}

export function SubsystemsView() {
  const query = useLive("subsystems", {}, 2000);
  return (
    <>
      <ViewHeader title="Subsystems" />
      <div class="scroll">
        <Loaded query={query}>
          {({ subsystems }) => (
            <Table
              label="Subsystems"
              rows={subsystems}
              columns={[
                CLASS,
                { title: "Lifetime", cell: (row) => formatWords(row.lifetime) },
                OUTER,
                ABOUT,
              ]}
            />
          )}
        </Loaded>
      </div>
    </>
  );
}
