import type { ComponentChildren } from "preact";
import { formatCount } from "../format";
import { go, linkHere, route } from "../state/route";
import { Button } from "./button";
import { rovingLinks } from "./roving";

export interface Column<Row> {
  title: string;
  class?: "number" | "code" | "wide" | "muted";
  cell: (row: Row) => ComponentChildren;
}

interface TableProps<Row> {
  label: string;
  rows: Row[];
  columns: Column<Row>[];
}

/** A click anywhere on a row follows the link in its first cell. */
export function Table<Row>({ label, rows, columns }: TableProps<Row>) {
  const followRow = (event: MouseEvent) => {
    if ((event.target as Element).closest("a, button")) return;
    (event.currentTarget as Element).querySelector<HTMLElement>("td:first-child a")?.click();
  };
  return (
    <table aria-label={label} {...rovingLinks("td:first-child a")}>
      <thead>
        <tr>
          {columns.map((column) => (
            <th scope="col" class={column.class}>
              {column.title}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map((row) => (
          <tr onClick={followRow}>
            {columns.map((column) => (
              <td class={column.class}>{column.cell(row)}</td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

const PAGE_SIZE = 50;

function pageNumber(): number {
  return Math.max(1, Math.floor(Number(route.value.parameters.page)) || 1);
}

/** The part of a list that the address asks for. */
export function pageParameters() {
  return { offset: (pageNumber() - 1) * PAGE_SIZE, limit: PAGE_SIZE };
}

export function Pager({ total }: { total: number }) {
  const page = pageNumber();
  const pages = Math.max(1, Math.ceil(total / PAGE_SIZE));
  const turnTo = (wanted: number) => go(linkHere({ page: Math.min(pages, Math.max(1, wanted)) }));
  return (
    <nav class="pager" aria-label="Pages">
      <span>{formatCount(total)} in all</span>
      <Button
        icon="left"
        label="Previous page"
        disabled={page === 1}
        onPress={() => turnTo(page - 1)}
      />
      <input
        key={page}
        aria-label="Page"
        inputMode="numeric"
        defaultValue={String(page)}
        onChange={(event) => turnTo(Number(event.currentTarget.value) || 1)}
      />
      <span>of {formatCount(pages)}</span>
      <Button
        icon="right"
        label="Next page"
        disabled={page >= pages}
        onPress={() => turnTo(page + 1)}
      />
    </nav>
  );
}
