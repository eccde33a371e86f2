import type { Answers, Processor } from "../api/answers";
import { formatCount, formatMilliseconds, formatWords } from "../format";
import { useLive } from "../state/query";
import { Bar, Loaded, TargetLink, Tiles, TypeChips, ViewHeader } from "../widgets/layout";
import { Table } from "../widgets/table";
import { dependenciesOf, type Pass, passesOf } from "./passes";

const LINE_HEIGHT = 27;
const GUTTER = 64;

export function ProcessorsView() {
  const query = useLive("schedule", {}, 700);
  return (
    <>
      <ViewHeader title="Processors">
        <span class="subtitle">
          Each dot is one pass over the entities. An arrow leads to a pass that waits for it.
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
  const figures = {
    Frame: formatMilliseconds(timings?.frame_ms),
    Commands: formatMilliseconds(timings?.commands_ms),
    Processors: formatCount(processors.length),
    Observers: formatCount(all.length - processors.length),
  };
  return (
    <>
      <Tiles figures={figures} />
      {phases.map((phase) => {
        const passes = passesOf(processors.filter((processor) => processor.phase === phase));
        return (
          <section class="phase" aria-label={formatWords(phase)}>
            <h2>
              {formatWords(phase)}
              <span>{formatMilliseconds(timings?.phases[phase])}</span>
            </h2>
            <Arrows passes={passes} />
            <ol>
              {passes.map((pass) => (
                <PassRow pass={pass} slowest={slowest} />
              ))}
            </ol>
          </section>
        );
      })}
      <Table
        label="Processors and observers"
        rows={all}
        columns={[
          { title: "Name", cell: (row) => <Name {...row} /> },
          { title: "Reads", cell: (row) => <TypeChips names={row.reads} /> },
          { title: "Writes", cell: (row) => <TypeChips names={row.writes} /> },
          {
            title: "When and why",
            class: "wide",
            cell: (row) => <span class="reasons">{reasonsOf(row)}</span>,
          },
        ]}
      />
    </>
  );
}

function Name({ name, target }: Processor) {
  return target ? <TargetLink target={target}>{name}</TargetLink> : <>{name}</>;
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

function PassRow({
  pass: { stage, milliseconds, processors },
  slowest,
}: {
  pass: Pass;
  slowest: number;
}) {
  return (
    <li class="pass" style={{ height: `${LINE_HEIGHT * processors.length}px` }}>
      <div class={processors.length > 1 ? "fused" : ""}>
        {processors.map((processor) => (
          <p data-tip={reasonsOf(processor) || undefined}>
            <span>
              <Name {...processor} />
            </span>
            <span class="access">
              {processor.writes.length > 0 && <small>writes</small>}
              <TypeChips names={processor.writes} />
            </span>
          </p>
        ))}
      </div>
      <small>stage {stage}</small>
      <small>{processors[0]?.threading.replace("_", " ")}</small>
      <Bar share={(milliseconds ?? 0) / slowest} />
      <b>{formatMilliseconds(milliseconds)}</b>
    </li>
  );
}

/** The graph, in the margin of the rows. A longer arrow swings further out. */
function Arrows({ passes }: { passes: Pass[] }) {
  const middles = new Map<Pass, number>();
  let height = 0;
  for (const pass of passes) {
    middles.set(pass, height + (LINE_HEIGHT * pass.processors.length) / 2);
    height += LINE_HEIGHT * pass.processors.length;
  }
  const dotX = GUTTER - 6;
  return (
    <svg class="arrows" width={GUTTER} height={height} aria-hidden="true">
      {dependenciesOf(passes).map(({ earlier, later, sharesData }) => {
        const [start, end] = [middles.get(earlier) ?? 0, middles.get(later) ?? 0];
        const swing = Math.max(-8, dotX - 14 - (end - start) / 3);
        return (
          <>
            <path
              class={sharesData ? "line" : "line dashed"}
              d={`M${dotX} ${start}C${swing} ${start + 6} ${swing} ${end - 2} ${dotX - 9} ${end - 2}`}
            />
            <path class="head" d={`M${dotX - 4} ${end - 2}l-5 -3v6z`} />
          </>
        );
      })}
      {[...middles.values()].map((middle) => (
        <circle cx={dotX} cy={middle} r={4} />
      ))}
    </svg>
  );
}
