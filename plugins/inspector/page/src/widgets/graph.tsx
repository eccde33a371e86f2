// Draws boxes in columns, with arrows from left to right.
import type { ComponentChildren } from "preact";

export interface GraphNode {
  id: string;
  column: number;
  height: number;
  class?: string;
  content: ComponentChildren;
}

export interface GraphEdge {
  from: string;
  to: string;
  label?: string;
  dashed?: boolean;
}

interface GraphProps {
  label: string;
  nodes: GraphNode[];
  edges: GraphEdge[];
  nodeWidth: number;
}

type Placed = GraphNode & { x: number; y: number };

const COLUMN_GAP = 44;
const ROW_GAP = 14;
const PADDING = 16;

/** Stacks each column's nodes in their given order, about one middle line. */
function place(nodes: GraphNode[], nodeWidth: number) {
  const numbers = [...new Set(nodes.map((node) => node.column))].sort(
    (left, right) => left - right,
  );
  const columns = numbers.map((number) => nodes.filter((node) => node.column === number));
  const heightOf = (column: GraphNode[]) =>
    column.reduce((sum, node) => sum + node.height + ROW_GAP, -ROW_GAP);
  const height = Math.max(0, ...columns.map(heightOf)) + 2 * PADDING;
  const placed = new Map<string, Placed>();
  columns.forEach((column, index) => {
    let y = (height - heightOf(column)) / 2;
    for (const node of column) {
      placed.set(node.id, { ...node, x: PADDING + index * (nodeWidth + COLUMN_GAP), y });
      y += node.height + ROW_GAP;
    }
  });
  return {
    placed,
    height,
    width: columns.length * (nodeWidth + COLUMN_GAP) - COLUMN_GAP + 2 * PADDING,
  };
}

function Arrow(props: { edge: GraphEdge; from: Placed; to: Placed; nodeWidth: number }) {
  const { edge, from, to } = props;
  const [startX, startY] = [from.x + props.nodeWidth, from.y + from.height / 2];
  const [endX, endY] = [to.x, to.y + to.height / 2];
  const bend = COLUMN_GAP / 2;
  const curve = `M${startX} ${startY}C${startX + bend} ${startY} ${endX - bend - 6} ${endY} ${endX - 6} ${endY}`;
  return (
    <g>
      <path class={edge.dashed ? "line dashed" : "line"} d={curve} />
      <path class="head" d={`M${endX} ${endY}l-7 -4v8z`} />
      <text x={(startX + endX) / 2 - 3} y={(startY + endY) / 2 + 4}>
        {edge.label}
      </text>
    </g>
  );
}

export function Graph({ label, nodes, edges, nodeWidth }: GraphProps) {
  const { placed, width, height } = place(nodes, nodeWidth);
  return (
    <div
      class="graph"
      role="group"
      aria-label={label}
      style={{ width: `${width}px`, height: `${height}px` }}
    >
      <svg class="arrows" width={width} height={height} aria-hidden="true">
        {edges.map((edge) => {
          const [from, to] = [placed.get(edge.from), placed.get(edge.to)];
          return from && to && <Arrow edge={edge} from={from} to={to} nodeWidth={nodeWidth} />;
        })}
      </svg>
      {[...placed.values()].map((node) => (
        <div
          key={node.id}
          class={`node ${node.class ?? ""}`}
          style={{
            left: `${node.x}px`,
            top: `${node.y}px`,
            width: `${nodeWidth}px`,
            height: `${node.height}px`,
          }}
        >
          {node.content}
        </div>
      ))}
    </div>
  );
}
