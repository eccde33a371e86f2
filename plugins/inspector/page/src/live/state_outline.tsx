// The states of a tree asset, nested as they are written.
import { asArray, asObject, asText, type Json, type JsonObject } from "../api/json";
import { summarize } from "../format";
import { useLive } from "../state/query";
import { enumWord, shortName } from "../state/reflection";

const MOST_STATES = 4096;

interface Activity {
  /** The names of the active states. */
  active: string[];
  /** What the names of a linked tree's states start with. */
  prefix?: string;
}

export function StateOutline({ tree, ...activity }: Activity & { tree: string }) {
  const target = `asset:KeelStateTree:${tree}`;
  const asset = useLive("value", { target, limit: MOST_STATES }, 3000).answer?.value;
  return (
    <ul class="states">
      {asset && <State state={asObject(asset.root)} asset={asset} {...activity} />}
    </ul>
  );
}

function NodeChips({ nodes, word = "" }: { nodes: Json | undefined; word?: string }) {
  return (
    <>
      {asArray(nodes)
        .map(asObject)
        .map((node) => (
          <span class={word ? "chip tag" : "chip"} data-tip={summarize(node)}>
            {word}
            {asText(node.name) || shortName(asText(node.$type))}
          </span>
        ))}
    </>
  );
}

function State({
  state,
  asset,
  active,
  prefix = "",
}: Activity & { state: JsonObject; asset: JsonObject }) {
  const ownName = asText(state.name) || "Root";
  const name = prefix + ownName;
  const isActive = active.includes(name);
  const subtree = asArray(asset.subtrees)
    .map(asObject)
    .find((other) => other.name === state.subtree);
  const link = asText(state.tree) || asText(state.subtree);
  const children = asArray(state.children).map(asObject);
  const transitions = asArray(state.transitions).map(asObject);
  return (
    <li class={isActive ? "active" : ""}>
      <div class={state.disabled ? "state disabled" : "state"}>
        <b aria-current={isActive} class={name === active.at(-1) ? "leaf" : ""}>
          {ownName}
        </b>
        <span class="chips">
          <NodeChips nodes={state.conditions} word="if " />
          <NodeChips nodes={state.tasks} />
          {link && <span class="chip good">links {link}</span>}
          {children.length > 1 && (
            <small>{enumWord(asText(state.select)).replaceAll("_", " ")}</small>
          )}
        </span>
        <span class="routes">
          {transitions.map(({ on, event, to }) => (
            <span>
              {asText(event) || enumWord(asText(on))} → {asText(to)}
            </span>
          ))}
        </span>
      </div>
      <ul class="states">
        {children.map((child) => (
          <State state={child} asset={asset} active={active} prefix={prefix} />
        ))}
        {isActive && subtree && (
          <State state={asObject(subtree.root)} asset={asset} active={active} prefix={`${name}/`} />
        )}
      </ul>
      {isActive && state.tree && (
        <StateOutline tree={asText(state.tree)} active={active} prefix={`${name}/`} />
      )}
    </li>
  );
}
