import { computed } from "@preact/signals";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { LogLine } from "../api/answers";
import { get } from "../api/client";
import { includesText } from "../format";
import { useQuery } from "../state/query";
import { status } from "../state/session";
import { Empty, Search, ViewHeader } from "../widgets/layout";

const LEVELS = ["debug", "info", "warning", "error"];
const MOST_LINES = 1000;

const logStamp = computed(() => status.value?.log);

export function LogView() {
  const [search, setSearch] = useState("");
  const [level, setLevel] = useState(0);
  const known = useRef<LogLine[]>([]);
  const scroller = useRef<HTMLDivElement>(null);
  const isFollowing = useRef(true);

  const askForMore = async () => {
    const { lines } = await get("log", { from: (known.current.at(-1)?.number ?? -1) + 1 });
    known.current = [...known.current, ...lines].slice(-MOST_LINES);
    return known.current;
  };
  const all = useQuery("log", askForMore, { stamp: logStamp }).answer ?? [];
  const lines = all.filter(
    (line) => LEVELS.indexOf(line.level) >= level && includesText(line.text, search),
  );

  useLayoutEffect(() => {
    if (isFollowing.current) scroller.current?.scrollTo(0, scroller.current.scrollHeight);
  });

  return (
    <>
      <ViewHeader title="Log">
        <Search label="Search the log" value={search} onSearch={setSearch} />
        <select
          aria-label="Lowest level"
          value={level}
          onChange={(event) => setLevel(Number(event.currentTarget.value))}
        >
          {LEVELS.map((name, index) => (
            <option value={index}>{name} and above</option>
          ))}
        </select>
      </ViewHeader>
      <div
        class="scroll log"
        role="log"
        aria-label="Log"
        tabIndex={0}
        ref={scroller}
        onScroll={({ currentTarget: box }) =>
          (isFollowing.current = box.scrollTop + box.clientHeight > box.scrollHeight - 8)
        }
      >
        {lines.map((line) => (
          <p key={line.number} class={line.level}>
            <small>{line.number}</small>
            {line.text}
          </p>
        ))}
        {!lines.length && (
          <Empty>{all.length ? "No line matches." : "Nothing has been logged."}</Empty>
        )}
      </div>
    </>
  );
}
