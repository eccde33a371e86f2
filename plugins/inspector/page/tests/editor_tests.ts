import assert from "node:assert/strict";
import type { Page } from "playwright-core";
import {
  assertAllIsLabelled,
  box,
  button,
  enter,
  eventually,
  group,
  link,
  openView,
  pageTest,
  pick,
} from "./browser";
import { startPausedGame } from "./keel";

async function openForge(page: Page): Promise<string> {
  await openView(page, "Subsystems");
  await link(page, "Forge").click();
  return page.getByRole("complementary").locator("code").innerText();
}

export function editorTests() {
  pageTest("every kind of field is edited", startPausedGame, async (page, keel) => {
    const target = await openForge(page);
    await page.getByRole("slider", { name: "heat" }).press("End");
    await page.getByRole("checkbox", { name: "is_lit" }).click();
    await page.getByRole("combobox", { name: "metal" }).selectOption("gold");
    await page.getByRole("checkbox", { name: "etched" }).click();
    await enter(box(page, "motto"), 'Strike "now"; ö');
    await button(page, /^Show the context/).click();
    await enter(box(page, "sign"), "Open");
    await button(page, "Reset sign").waitFor();
    await enter(box(page, "sign context"), "door");
    await pick(button(page, /^guild/), "Guild.Smiths", "Guild.Smiths");
    await pick(button(page, /^smith/), "entity:5.1", "entity:5.1");
    await pick(button(page, /^product/), "ingot");
    await pick(button(page, /^neighbour/), "Forge");
    await pick(button(page, /^blessing/), "Heal");
    await enter(box(page, "moulds 1"), "7");
    await button(page, "Add to batches").click();
    await enter(box(page, "batches 0"), "4");
    await button(page, "Add to batches").click();
    await button(page, "Move batches 1 up").click();
    await pick(button(page, "Add to stock"), "nails", "nails");
    await enter(box(group(page, "stock"), "value"), "12");
    await pick(button(page, /^Type of spare/), "Velocity");
    await enter(box(group(page, "spare"), "x"), "1.5");
    assert.equal(await box(page, "founded").isEditable(), false);

    await eventually(async () => (await keel.ask(`value?target=${target}`)).value, {
      $type: "Forge",
      heat: 1500,
      is_lit: true,
      serial: 0,
      metal: "METAL_GOLD",
      finish: ["FINISH_ETCHED"],
      motto: 'Strike "now"; ö',
      sign: { context: "door", source: "Open" },
      guild: "Guild.Smiths",
      smith: "entity:5.1",
      product: "ingot",
      neighbour: { $object: target, $type: "Forge" },
      blessing: "KeelHeal",
      moulds: [0, 7],
      batches: [0, 4],
      stock: [["nails", 12]],
      spare: { $type: "Velocity", x: 1.5, y: 0 },
      founded: 1890,
    });
    await assertAllIsLabelled(page);

    await enter(box(page, "serial"), "18446744073709551615");
    await button(page, "Reset serial").waitFor();
    await page.reload();
    assert.equal(await box(page, "serial").inputValue(), "18446744073709551615");
    await link(page, "Open ingot").click();
    await eventually(() => box(page, "name").inputValue(), "Ingot");
  });

  pageTest(
    "a field explains itself, refuses, resets, and follows a call",
    startPausedGame,
    async (page) => {
      await openForge(page);
      const heat = box(page, "heat");
      await page.getByText("heat", { exact: true }).hover();
      assert.equal(
        await page.getByRole("tooltip").innerText(),
        "In degrees.\nheat: float, min 0, max 1500",
      );

      await enter(heat, "9000");
      assert.match(await page.getByRole("alert").innerText(), /at most .*1500/);
      await eventually(() => heat.inputValue(), "800");

      await enter(box(page, "degrees"), "50");
      await button(page, "Call forge_stoke").click();
      assert.equal(await box(page, "result").inputValue(), "850");
      await button(page, "Reset heat").click();
      await eventually(() => heat.inputValue(), "800");
      assert.match(await page.getByRole("list", { name: "Why it is alive" }).innerText(), /Forge/);

      await openView(page, "Log");
      await page.getByRole("log").getByText("the forge is <b>hot</b>").waitFor();
    },
  );
}
