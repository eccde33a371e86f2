import type { Answers, Results } from "./answers";
import { parseJson, writeJson } from "./json";

const token = new URLSearchParams(location.search).get("token") ?? "";

export type Parameters = Record<string, string | number | undefined>;

export class Refusal extends Error {
  constructor(
    readonly status: number,
    cause: string,
  ) {
    super(cause);
  }
}

export function causeOf(error: unknown): string {
  return error instanceof Refusal ? error.message : "Keel does not answer.";
}

export function queryOf(parameters: Parameters): string {
  const given = Object.entries(parameters).filter(([, value]) => (value ?? "") !== "");
  const query = new URLSearchParams(given.map(([key, value]) => [key, String(value)])).toString();
  return query && `?${query}`;
}

async function send(route: string, body?: object): Promise<unknown> {
  const response = await fetch(`/api/${route}`, {
    method: body ? "POST" : "GET",
    headers: { Authorization: `Bearer ${token}`, "Content-Type": "application/json" },
    body: body && writeJson(body),
  });
  const answer = parseJson(await response.text());
  if (!response.ok) {
    throw new Refusal(response.status, (answer as { error: { cause: string } }).error.cause);
  }
  return answer;
}

export function get<Route extends keyof Answers>(route: Route, parameters: Parameters = {}) {
  return send(route + queryOf(parameters)) as Promise<Answers[Route]>;
}

let lastPost: Promise<unknown> = Promise.resolve();

/**
 * Posts go one at a time, so that a save never overtakes an edit. A body that is a function is
 * made when its turn comes.
 */
export function post<Route extends keyof Results>(
  route: Route,
  body: object | (() => object) = {},
) {
  const result = lastPost.then(() =>
    send(route, typeof body === "function" ? (body as () => object)() : body),
  );
  lastPost = result.catch(() => undefined);
  return result as Promise<Results[Route]>;
}
