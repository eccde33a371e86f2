import type { ReadonlySignal } from "@preact/signals";
import { useEffect, useMemo, useState } from "preact/hooks";
import type { Answers } from "../api/answers";
import { causeOf, get, type Parameters, queryOf } from "../api/client";
import { contentStamp, gameStamp } from "./session";

export interface Query<Answer> {
  answer?: Answer;
  problem?: string;
  /** Shows an answer that came from an edit, and drops any older one that is on its way. */
  replace: (answer: Answer) => void;
}

interface Refresh {
  /** It asks again when this changes, */
  stamp: ReadonlySignal<unknown>;
  /** but only this many milliseconds after the last answer. */
  rest?: number;
}

/**
 * Keeps an answer fresh while its component is on screen. `key` names the question; the answer to
 * the last one stays until the next arrives, so that a table does not flicker between pages.
 */
export function useQuery<Answer>(
  key: string,
  ask: () => Promise<Answer>,
  { stamp, rest = 0 }: Refresh,
): Query<Answer> {
  const [state, setState] = useState<{ answer?: Answer; problem?: string }>({});
  const edits = useMemo(() => ({ count: 0 }), []);

  useEffect(() => {
    const watch = { isOver: false, isBusy: false, isStale: false };
    const askOnce = async () => {
      const editsBefore = edits.count;
      const next = await ask().then(
        (answer) => ({ answer }),
        (error: unknown) => ({ problem: causeOf(error) }),
      );
      if (!watch.isOver && edits.count === editsBefore) setState(next);
    };
    const catchUp = async () => {
      watch.isBusy = true;
      while (watch.isStale && !watch.isOver) {
        watch.isStale = false;
        await askOnce();
        await new Promise((resolve) => setTimeout(resolve, rest));
      }
      watch.isBusy = false;
    };
    const unsubscribe = stamp.subscribe(() => {
      watch.isStale = true;
      if (!watch.isBusy) void catchUp();
    });
    return () => {
      watch.isOver = true;
      unsubscribe();
    };
  }, [key, stamp, rest]);

  const replace = (answer: Answer) => {
    edits.count++;
    setState({ answer });
  };
  return { ...state, replace };
}

/** A GET that follows the running game. */
export function useLive<Route extends keyof Answers>(
  route: Route,
  parameters: Parameters = {},
  rest = 0,
) {
  const ask = () => get(route, parameters);
  return useQuery(route + queryOf(parameters), ask, { stamp: gameStamp, rest });
}

/** A GET that follows edits and reloads, but not frames. */
export function useContent<Route extends keyof Answers>(route: Route, parameters: Parameters = {}) {
  const ask = () => get(route, parameters);
  return useQuery(route + queryOf(parameters), ask, { stamp: contentStamp, rest: 100 });
}
