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
  reach,
} from "./browser";
import { startPausedGame } from "./keel";

const startSmithy = () => startPausedGame("--level", "smithy");

async function shownFrame(page: Page): Promise<number> {
  return Number((await page.getByRole("definition").first().innerText()).replaceAll(",", ""));
}

export function liveTests() {
  pageTest(
    "a harmless volcano spares the walkers, until that is undone",
    startPausedGame,
    async (page, keel) => {
      await openView(page, "Subsystems");
      await link(page, "Volcano").click();
      const spared = await box(page, "victims").inputValue();
      await enter(box(page, "damage"), "0");
      await button(page, "Reset damage").waitFor();

      // The walkers reach the volcano in frame 600.
      await keel.ask("step", { frames: 600 });
      const { frame } = await keel.ask("step", { frames: 100 });
      await eventually(() => shownFrame(page), frame);
      assert.equal((await keel.ask("entities?with=Dead&limit=0")).total, Number(spared));
      assert.ok(Number(spared) <= 300);

      await button(page, /^Undo/).click();
      await eventually(() => box(page, "damage").inputValue(), "25");
      await button(page, /^Resume/).click();
      await eventually(() => box(page, "victims").inputValue(), "1000");
      assert.equal(await keel.stop(), "1000 victims\n");
    },
  );

  pageTest(
    "entities are filtered, paged, edited and rewound",
    startPausedGame,
    async (page, keel) => {
      await keel.ask("step", { frames: 60 });
      await pick(button(page, "Without a fragment or tag"), "Dead");
      await page.getByText("700 in all").waitFor();
      await enter(box(page, "Page"), "14");
      const { entities } = await keel.ask("entities?without=Dead&offset=699");
      const last = (entities as { target: string }[])[0]?.target ?? "";
      await link(page, last.replace("entity:", "")).click();

      const frame = await shownFrame(page);
      await button(page, "Take a snapshot").click();
      await pick(button(page, "Add a fragment or tag"), "Dead");
      await page.getByText("699 in all").waitFor();
      await page.keyboard.press("F9");
      await eventually(() => shownFrame(page), frame + 1);
      await pick(button(page, "Rewind to a snapshot"), /^Frame/);
      await page.getByText("700 in all").waitFor();
      assert.equal(await shownFrame(page), frame);
    },
  );

  pageTest(
    "an agent is picked on the map, and its tree shows where it is",
    startSmithy,
    async (page, keel) => {
      await keel.ask("step", { frames: 60 });
      await openView(page, "Map");
      await page.getByRole("application").click();
      await eventually(() => box(group(page, "Position"), "y").inputValue(), "4");
      await button(page, "Close the details").click();
      await reach(page.getByRole("application"));
      await page.keyboard.press("Enter");

      await link(page, "Show its StateTree").click();
      const active = page.getByRole("region", { name: "States" }).locator("b[aria-current=true]");
      await eventually(() => active.allInnerTexts(), ["Root", "Work", "Hammer"]);
      assert.match(
        await page.getByRole("list", { name: "Last transitions" }).innerText(),
        /Wake → Hammer/,
      );
    },
  );

  pageTest(
    "each view shows the game, has labels, and alone is polled",
    startSmithy,
    async (page, keel) => {
      await keel.ask("pause", { paused: false });
      const views = {
        Entities: /^x 3, y 4$/,
        Archetypes: /^TreeAgent$/,
        Content: /^ingot$/,
        Recipes: /^forge$/,
        Objects: /^smithy$/,
        Modules: /^workshop$/,
        Functions: /^keel_tree_report$/,
        Processors: /^[\d.]+ [µm]s$/,
        Subsystems: /^Turns metal into things.$/,
      };
      for (const [title, text] of Object.entries(views)) {
        await openView(page, title);
        await page.getByRole("main").getByText(text).first().waitFor();
        if (title !== "Modules") await assertAllIsLabelled(page);
      }
      const asked = new Set<string>();
      page.on("request", (request) => asked.add(new URL(request.url()).pathname));
      for (let polls = 0; polls < 4; polls++) await page.waitForRequest("**/api/status");
      asked.delete("/api/subsystems");
      assert.deepEqual([...asked], ["/api/status"]);
    },
  );
}
