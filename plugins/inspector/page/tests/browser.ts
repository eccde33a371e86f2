import assert from "node:assert/strict";
import { it } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import { type Browser, chromium, type Locator, type Page } from "playwright-core";
import type { Keel } from "./keel";

const PATIENCE_MILLISECONDS = 20_000;

let browser: Browser | undefined;

export async function openBrowser() {
  browser = await chromium.launch({
    executablePath: process.env.KEEL_CHROMIUM ?? "/usr/bin/chromium",
  });
}

export async function closeBrowser() {
  await browser?.close();
}

/** Declares a test with its own `keel`. A script error or a request to elsewhere fails it. */
export function pageTest(
  name: string,
  start: () => Promise<Keel>,
  body: (page: Page, keel: Keel) => Promise<void>,
) {
  it(name, async () => {
    assert.ok(browser);
    const page = await browser.newPage({ viewport: { width: 1400, height: 1000 } });
    const keel = await start();
    const faults: string[] = [];
    page.setDefaultTimeout(PATIENCE_MILLISECONDS);
    page.on("pageerror", (error) => faults.push(error.stack ?? error.message));
    page.on("console", (message) => {
      if (message.text().includes("Content Security Policy")) faults.push(message.text());
    });
    page.on("request", (request) => {
      if (!request.url().startsWith(`${new URL(keel.url).origin}/`)) faults.push(request.url());
    });
    try {
      await page.goto(keel.url);
      await body(page, keel);
    } finally {
      await page.close();
      await keel.stop();
      assert.deepEqual(faults, []);
    }
  });
}

export async function eventually(read: () => unknown, expected: unknown) {
  const deadline = Date.now() + PATIENCE_MILLISECONDS;
  while (Date.now() < deadline && !isDeepStrictEqual(await read(), expected)) await sleep(20);
  assert.deepEqual(await read(), expected);
}

type Scope = Page | Locator;

function byRole(role: Parameters<Page["getByRole"]>[0]) {
  return (scope: Scope, name: string | RegExp) => scope.getByRole(role, { name, exact: true });
}

export const button = byRole("button");
export const link = byRole("link");
export const group = byRole("group");
export const box = byRole("textbox");

export async function openView(page: Page, title: string) {
  await link(page.getByRole("navigation", { name: "Views" }), title).click();
}

/** Clicks a button that opens a list, and then a choice in it. */
export async function pick(opener: Locator, choice: string | RegExp, search?: string) {
  await opener.click();
  const dialog = opener.page().getByRole("dialog");
  if (search) await dialog.getByRole("combobox").fill(search);
  await dialog.getByRole("option", { name: choice, exact: true }).click();
}

export async function enter(input: Locator, text: string) {
  await input.fill(text);
  await input.press("Enter");
}

export function isFocused(target: Locator): Promise<boolean> {
  return target.evaluate((element) => element === document.activeElement);
}

/** Presses a key until the focus is on `target`. */
export async function reach(target: Locator, key = "Tab") {
  const element = await target.elementHandle();
  for (let presses = 0; presses < 60; presses++) {
    if (await element?.evaluate((node) => node === document.activeElement)) return;
    await target.page().keyboard.press(key);
  }
  assert.fail(`${key} does not reach ${await target.ariaSnapshot()}`);
}

export async function assertAllIsLabelled(page: Page) {
  const outline = await page.locator("body").ariaSnapshot();
  assert.doesNotMatch(
    outline,
    /- (button|link|textbox|searchbox|combobox|checkbox|slider)(:| \[|$)/m,
  );
}
