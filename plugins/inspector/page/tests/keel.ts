// Runs `keel` on one project that all tests share: samples/hello, with the workshop added.
import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { cpSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";

function required(name: string): string {
  return process.env[name] ?? assert.fail(`${name} is not set; run ./dev test -R inspector.page`);
}

const SOURCES = ["../../../samples/hello", "../../../tests/inspector/workshop"];
const command = required("KEEL_COMMAND");
const project = required("KEEL_TEST_PROJECT");

export function contentPath(file: string): string {
  return join(project, "content", file);
}

export function readContent(file: string): string {
  return readFileSync(contentPath(file), "utf8");
}

function restoreProject() {
  rmSync(contentPath(""), { recursive: true, force: true });
  for (const source of SOURCES)
    cpSync(source, project, { recursive: true, preserveTimestamps: true });
}

export function assertCheckPasses() {
  const { status, stderr } = spawnSync(command, ["check", project], { encoding: "utf8" });
  assert.equal(status, 0, stderr);
}

export function buildProject() {
  restoreProject();
  assertCheckPasses();
}

export interface Keel {
  url: string;
  /** Uses the API as a script would. With a body, it posts. */
  ask: (route: string, body?: object) => Promise<Record<string, unknown>>;
  /** Ends it as Ctrl-C does, and gives its standard output. */
  stop: () => Promise<string>;
}

/** Starts `keel VERB project FLAGS` on fresh content, and waits for its address. */
export async function startKeel(verb: string, ...flags: string[]): Promise<Keel> {
  restoreProject();
  const child = spawn(command, [verb, project, ...flags]);
  const closed = once(child, "close");
  let [output, log] = ["", ""];
  child.stdout.on("data", (bytes: Buffer) => (output += bytes.toString()));
  const url = await new Promise<string>((resolve, reject) => {
    child.stderr.on("data", (bytes: Buffer) => {
      log += bytes.toString();
      const address = /^inspector: (\S+)\n/m.exec(log)?.[1];
      if (address) resolve(address);
    });
    void closed.then(() => reject(new Error(`keel ended early:\n${log}`)));
  });

  const headers = { Authorization: `Bearer ${new URL(url).searchParams.get("token") ?? ""}` };
  const ask = async (route: string, body?: object) => {
    const options = body ? { method: "POST", body: JSON.stringify(body) } : {};
    const response = await fetch(new URL(`/api/${route}`, url), { headers, ...options });
    const text = await response.text();
    assert.ok(response.ok, text);
    return JSON.parse(text) as Record<string, unknown>;
  };
  const stop = async () => {
    child.kill("SIGINT");
    assert.deepEqual(await closed, [0, null], log);
    return output;
  };
  return { url, ask, stop };
}

export async function startPausedGame(...flags: string[]): Promise<Keel> {
  const keel = await startKeel("run", "--headless", "--inspect", ...flags);
  await keel.ask("pause", { paused: true });
  return keel;
}
