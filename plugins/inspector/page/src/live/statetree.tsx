// An agent's tree, with its active states and its last transitions.
import { useEffect } from "preact/hooks";
import { post } from "../api/client";
import { asArray, asObject, asText, type JsonObject } from "../api/json";
import { summarize } from "../format";
import { useLive, useQuery } from "../state/query";
import { enumWord } from "../state/reflection";
import { linkHere, route } from "../state/route";
import { gameStamp } from "../state/session";
import { Empty, Loaded, TargetLink, ViewHeader } from "../widgets/layout";
import { pageParameters, Pager, Table } from "../widgets/table";
import { StateOutline } from "./state_outline";

export const AGENT = "KeelTreeAgent";

export function StateTreeView() {
  const query = useLive("entities", { with: AGENT, values: AGENT, ...pageParameters() }, 1000);
  const agent = route.value.parameters.agent ?? query.answer?.entities[0]?.target;

  // The first in storage keeps changing as agents fall asleep, so the choice goes in the address.
  useEffect(() => {
    if (agent && !route.value.parameters.agent) location.replace(linkHere({ agent }));
  }, [agent]);

  return (
    <>
      <ViewHeader title="StateTree">
        {query.answer && <Pager total={query.answer.total} />}
      </ViewHeader>
      <div class="columns">
        <div class="sidebar narrow scroll">
          <Table
            label="Agents"
            rows={query.answer?.entities ?? []}
            columns={[
              {
                title: "Agent",
                class: "code",
                cell: ({ target }) => (
                  <a href={linkHere({ agent: target })} aria-current={target === agent}>
                    {target.replace("entity:", "")}
                  </a>
                ),
              },
              {
                title: "State",
                class: "wide",
                cell: ({ values }) => asText(asObject(values?.[AGENT]).state),
              },
            ]}
          />
        </div>
        {agent ? (
          <Agent key={agent} entity={agent} />
        ) : (
          query.answer && <Empty>No entity runs a tree.</Empty>
        )}
      </div>
    </>
  );
}

function Agent({ entity }: { entity: string }) {
  const call = { function: "statetree.keel_tree_report", arguments: { entity } };
  const ask = async () => asObject((await post("call", call)).result);
  const query = useQuery(entity, ask, { stamp: gameStamp });
  return <Loaded query={query}>{(report) => <Report entity={entity} report={report} />}</Loaded>;
}

function Report({ entity, report }: { entity: string; report: JsonObject }) {
  const tree = asText(report.tree);
  const transitions = asArray(report.transitions).map(asObject);
  const nodes = asArray(report.nodes).map(asObject);
  if (!tree) return <Empty>Its tree has not started.</Empty>;
  return (
    <>
      <section class="scroll padded grow" aria-label="States">
        <header class="agent-header">
          <h2>
            <TargetLink target={`asset:KeelStateTree:${tree}`}>{tree}</TargetLink>
          </h2>
          <TargetLink target={entity} />
          <span class="chip good">{enumWord(asText(report.status))}</span>
          {report.asleep && <span class="chip">asleep</span>}
        </header>
        <StateOutline tree={tree} active={asArray(report.states).map(asText)} />
      </section>
      <div class="sidebar right scroll padded">
        <h3>Last transitions</h3>
        <ol class="timeline" aria-label="Last transitions">
          {transitions.map(({ time, from, to, why }) => (
            <li>
              <small>{Number(time).toFixed(2)} s</small>
              <b>
                {asText(from) || "start"} → {asText(to) || "end"}
              </b>
              <p>{asText(why)}</p>
            </li>
          ))}
        </ol>
        <h3>Active nodes</h3>
        <ul class="timeline" aria-label="Active nodes">
          {nodes.map(({ name, status, data }) => (
            <li>
              <small>{enumWord(asText(status))}</small>
              <b>{asText(name)}</b>
              <p>{data && summarize(data)}</p>
            </li>
          ))}
        </ul>
      </div>
    </>
  );
}
