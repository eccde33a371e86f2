import type { Answers, Processor } from "../api/answers";
import { formatCount, formatMilliseconds, formatWords } from "../format";
import { useLive } from "../state/query";
import { Graph, type GraphNode } from "../widgets/graph";
import { Bar, Loaded, TargetLink, Tiles, TypeChips, ViewHeader } from "../widgets/layout";
import { type Column, Table } from "../widgets/table";
import { dependenciesOf, type Pass, passesOf } from "./passes";

const NODE_WIDTH = 192;
const NODE_FRAME_HEIGHT = 48;
const LINE_HEIGHT = 20;

const NAME: Column<Processor> = {
  title: "Name",
  cell: ({ name, target }) => (target ? <TargetLink target={target}>{name}</TargetLink> : name),
};
const READS: Column<Processor> = { title: "Reads", cell: (row) => <TypeChips names={row.reads} /> };
const WRITES: Column<Processor> = {
  title: "Writes",
  cell: (row) => <TypeChips names={row.writes} />,
};
const REASONS: Column<Processor> = {
  title: "When and why",
  class: "wide",
  cell: (row) => <span class="reasons">{reasonsOf(row)}</span>,
};

export function ProcessorsView() {
  const query = useLive("schedule", {}, 700);
  return (
    <>
      <ViewHeader title="Processors">
        <span class="subtitle">
          A box is one pass over the entities. Those in a column run side by side.
        </span>
      </ViewHeader>
      <div class="scroll">
        <Loaded query={query}>{(schedule) => <Schedule {...schedule} />}</Loaded>
      </div>
    </>
  );
}

function Schedule({ processors: all, timings }: Answers["schedule"]) {
  const processors = all.filter((processor) => !processor.observer);
  const phases = [...new Set(processors.map((processor) => processor.phase))];
  const slowest = Math.max(...processors.map((processor) => processor.pass_ms ?? 0));
  return (
    <>
      <Tiles
        figures={{
          Frame: formatMilliseconds(timings?.frame_ms),
          Commands: formatMilliseconds(timings?.commands_ms),
          Processors: formatCount(processors.length),
          Observers: formatCount(all.length - processors.length),
        }}
      />
      {phases.map((phase) => {
        const passes = passesOf(processors.filter((processor) => processor.phase === phase));
        return (
          <section class="phase">
            <h2>
              {formatWords(phase)}
              <small>{formatMilliseconds(timings?.phases[phase])}</small>
            </h2>
            <Graph
              label={formatWords(phase)}
              nodeWidth={NODE_WIDTH}
              nodes={passes.map((pass) => passNode(pass, slowest))}
              edges={dependenciesOf(passes)}
            />
          </section>
        );
      })}
      <Table label="Processors" rows={all} columns={[NAME, READS, WRITES, REASONS]} />
    </>
  );
}

function reasonsOf(processor: Processor): string {
  const reasons = {
    [processor.observer ? "Observes" : "Runs on"]: processor.triggers.join(", "),
    "Not spread": processor.why_threading,
    "New pass": processor.why_new_pass,
    "New stage": processor.why_new_stage,
  };
  return Object.entries(reasons)
    .flatMap(([what, why]) => (why ? [`${what}: ${why}`] : []))
    .join("\n");
}

function passNode({ id, stage, milliseconds, processors }: Pass, slowest: number): GraphNode {
  const content = (
    <>
      <header>
        <small>{formatWords(processors[0]?.threading ?? "")}</small>
        <b>{formatMilliseconds(milliseconds)}</b>
      </header>
      <Bar share={(milliseconds ?? 0) / slowest} />
      {processors.map((processor) => (
        <p data-tip={processor.name}>{NAME.cell(processor)}</p>
      ))}
    </>
  );
  return {
    id,
    column: stage,
    height: NODE_FRAME_HEIGHT + LINE_HEIGHT * processors.length,
    class: "pass",
    content,
  };
}
