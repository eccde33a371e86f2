// The page in Chromium, against a real `keel`. `./dev test -R inspector.page` runs this.
import { after, before, describe } from "node:test";
import { closeBrowser, openBrowser } from "./browser";
import { contentTests } from "./content_tests";
import { editorTests } from "./editor_tests";
import { buildProject } from "./keel";
import { liveTests } from "./live_tests";

describe("the inspector's page", () => {
  before(async () => {
    buildProject();
    await openBrowser();
  });
  after(closeBrowser);

  describe("on a running game", liveTests);
  describe("its property editor", editorTests);
  describe("on content", contentTests);
});
