import assert from "node:assert/strict";
import { appendFileSync, readFileSync, writeFileSync } from "node:fs";
import type { Locator, Page } from "playwright-core";
import {
  assertAllIsLabelled,
  box,
  button,
  enter,
  eventually,
  group,
  isFocused,
  link,
  openView,
  pageTest,
  pick,
  reach,
} from "./browser";
import { assertCheckPasses, contentPath, readContent, startKeel } from "./keel";

const AILMENTS = ["Ailment.Poison", "Ailment.Burning", "Ailment.Paralysis"];

const startEditor = () => startKeel("edit");

/** Waits for the save, and compares the file with the scroll of samples/items. */
async function assertScrollIsSaved(page: Page) {
  await page.getByText("Saved scrolls.json.").waitFor();
  const sample = readFileSync("../../../samples/items/content/potions.json", "utf8");
  const scroll = (JSON.parse(sample) as { id: string }[]).filter(
    ({ id }) => id === "pandoras_scroll",
  );
  assert.deepEqual(JSON.parse(readContent("scrolls.json")), scroll);
  assertCheckPasses();
}

async function createItem(page: Page, id: string) {
  await button(page, "New asset").click();
  await page.getByLabel("Class").selectOption("ItemDefinition");
  await box(page, "Id").fill(id);
  await page.getByRole("combobox", { name: "File" }).fill("scrolls.json");
  await button(page, "Create").click();
}

async function buildScrollByClicking(page: Page) {
  await createItem(page, "pandoras_scroll");
  await box(page, "name").fill("Pandora's Scroll");
  await box(page, "max_stack").fill("5");
  await pick(button(page, "Add to capabilities"), "Consumable");
  await pick(button(page, "Add to effects"), "RandomEffects");
  const random = group(page, "RandomEffects 0");
  await box(random, "count").fill("3");
  for (const effect of ["Teleport", "Heal", "RestoreAll", "Cure", "ApplyStatus", "LevelUp"]) {
    await pick(button(random, "Add to effects"), effect);
    await group(random, new RegExp(`^${effect}`)).waitFor();
  }
  await button(page, "Remove Heal 1").click();
  await button(page, "Move RestoreAll 1 up").click();
  await box(group(page, "Teleport 1"), "radius").fill("200");
  await pick(button(page, "status: none"), "Ailment", "Ailment");
  for (const ailment of AILMENTS) {
    await pick(button(page, "Add to statuses"), ailment, ailment);
    await button(page, new RegExp(`: ${ailment}`)).waitFor();
  }
  await assertAllIsLabelled(page);
  await button(page, /^Save content/).click();
  await assertScrollIsSaved(page);
}

async function buildScrollByKeyboard(page: Page) {
  const { keyboard } = page;
  const typeInto = async (input: Locator, text: string) => {
    await reach(input);
    await keyboard.press("Control+a");
    await keyboard.type(text);
  };
  const choose = async (opener: Locator, choice: string, key?: string) => {
    await reach(opener, key);
    await keyboard.press("Enter");
    await page.getByRole("dialog").waitFor();
    await keyboard.type(choice);
    await page.getByRole("option", { name: choice, exact: true, selected: true }).waitFor();
    await keyboard.press("Enter");
  };
  const add = async (list: Locator, choice: string, added: Locator) => {
    await choose(list, choice, (await list.evaluate(isBeforeFocus)) ? "Shift+Tab" : "Tab");
    await eventually(() => isFocused(added), true);
  };

  await reach(button(page, "New asset"));
  await keyboard.press("Enter");
  await reach(page.getByLabel("Class"));
  await keyboard.type("ItemD");
  await typeInto(box(page, "Id"), "pandoras_scroll");
  await typeInto(page.getByRole("combobox", { name: "File" }), "scrolls.json\n");
  await typeInto(box(page, "name"), "Pandora's Scroll");
  await typeInto(box(page, "max_stack"), "5");
  await add(button(page, "Add to capabilities"), "Consumable", button(page, "Consumable 0"));
  await add(button(page, "Add to effects"), "RandomEffects", button(page, "RandomEffects 0"));
  const addEffect = button(group(page, "RandomEffects 0"), "Add to effects");
  await typeInto(box(page, "count"), "3");
  await add(addEffect, "Teleport", button(page, "Teleport 0"));
  await typeInto(box(page, "radius"), "200");
  await add(addEffect, "RestoreAll", button(page, "RestoreAll 1"));
  await keyboard.press("Alt+ArrowUp");
  await eventually(() => isFocused(button(page, "RestoreAll 0")), true);
  await add(addEffect, "Cure", button(page, "Cure 2"));
  await choose(button(page, "status: none"), "Ailment");
  await add(addEffect, "ApplyStatus", button(page, "ApplyStatus 3"));
  for (const ailment of AILMENTS) {
    await add(button(page, "Add to statuses"), ailment, button(page, new RegExp(`: ${ailment}`)));
  }
  await add(addEffect, "LevelUp", button(page, "LevelUp 4"));
  await keyboard.press("Control+s");
  await assertScrollIsSaved(page);
}

function isBeforeFocus(element: Element): boolean {
  const place = document.activeElement?.compareDocumentPosition(element);
  return place === Node.DOCUMENT_POSITION_PRECEDING;
}

export function contentTests() {
  pageTest(
    "Pandora's scroll is built from nothing by clicking",
    startEditor,
    buildScrollByClicking,
  );
  pageTest("Pandora's scroll is built by keyboard alone", startEditor, buildScrollByKeyboard);

  pageTest(
    "a mistake shows while it is typed, and edits are undone and redone",
    startEditor,
    async (page) => {
      const before = readContent("workshop.json");
      await link(page, /^ingot/).click();
      await box(page, "price").selectText();
      await page.keyboard.type("-12");
      await group(page, "Sellable 0")
        .getByRole("alert")
        .getByText(/at least .*-12/)
        .waitFor();
      await page.keyboard.press("Control+z");
      await eventually(() => box(page, "price").inputValue(), "5");
      await page.getByText("All content is valid.").waitFor();

      await enter(box(page, "price"), "8");
      await button(page, "Remove Craftable 1").click();
      await group(page, "Craftable 1").waitFor({ state: "detached" });
      await page.keyboard.press("Control+z");
      await group(page, "Craftable 1").waitFor();
      await page.keyboard.press("Control+z");
      await eventually(() => box(page, "price").inputValue(), "5");
      await page.keyboard.press("Control+y");
      await page.keyboard.press("Control+s");
      await eventually(
        () => readContent("workshop.json"),
        before.replace('"price": 5', '"price": 8'),
      );
    },
  );

  pageTest(
    "a config overrides what it inherits, and a tree gains a state",
    startEditor,
    async (page) => {
      const [configs, trees] = [readContent("main.json"), readContent("workshop.json")];
      await link(page, /^runner/).click();
      await enter(box(group(page, /^Health/), "value"), "40");
      await button(page, "Reset value").waitFor();

      await link(page, "smith StateTree").click();
      await button(page, "Duplicate children 0").click();
      const copy = group(page, "children 1");
      await enter(box(copy, "name").first(), "Yawn");
      await enter(box(copy, "seconds"), "2");
      await button(page, "Move children 1 up").click();
      await eventually(() => box(group(page, "children 0"), "seconds").inputValue(), "2");
      assert.equal(await button(page, "children 1").getAttribute("aria-expanded"), "false");

      await page.keyboard.press("Control+s");
      await page.getByText(/^Saved/).waitFor();
      const squeezed = (text: string) => text.replace(/\s/g, "");
      const yawn =
        '{"name":"Yawn","tasks":[{"$type":"TreeWait","seconds":2}],"transitions":[{"to":"Work"}]},';
      assert.equal(
        squeezed(readContent("main.json")),
        squeezed(configs).replace('"x":20}', '$&,{"$type":"Health","value":40}'),
      );
      assert.equal(
        squeezed(readContent("workshop.json")),
        squeezed(trees).replace('{"name":"Wake"', `${yawn}$&`),
      );
    },
  );

  pageTest("a file that changed on disk is not overwritten", startEditor, async (page) => {
    await link(page, /^ore/).click();
    await enter(box(page, "max_stack"), "64");
    await page.getByText("unsaved").waitFor();
    appendFileSync(contentPath("workshop.json"), "// From a text editor.\n");
    const onDisk = readContent("workshop.json");
    await button(page, /^Save content/).click();
    await page.getByRole("alert").getByText("changed on disk").waitFor();
    assert.equal(readContent("workshop.json"), onDisk);
  });

  pageTest("typing stops when another asset takes the place", startEditor, async (page, keel) => {
    await link(page, /^ore/).click();
    await box(page, "max_stack").focus();
    const coal = '[{"$type": "ItemDefinition", "id": "coal"},';
    writeFileSync(
      contentPath("workshop.json"),
      readContent("workshop.json").replace("[", () => coal),
    );
    await page.keyboard.type("1");
    await page.getByRole("heading", { name: "coal" }).waitFor();
    await page.keyboard.type("2");
    await page.keyboard.press("Control+s");
    await page.getByText("There is nothing to save.").waitFor();
    assert.deepEqual((await keel.ask("status")).unsaved, []);
  });

  pageTest("an item named like markup shows as text", startEditor, async (page) => {
    const name = "<img src=x onerror=document.title='hit'>";
    await createItem(page, name);
    await enter(box(page, "name"), name);
    await page.getByRole("region", { name: "Source" }).getByText(`"name": "${name}"`).waitFor();
    await page.getByRole("heading", { name }).waitFor();
    assert.equal(await page.locator("img").count(), 0);

    await openView(page, "Recipes");
    await link(page, name).click();
    await group(page, "Recipe graph").getByText(name).first().waitFor();
    assert.equal(await page.locator("img").count(), 0);
    assert.equal(await page.title(), "Recipes · hello");
  });
}
