// Drives the two reports that ../node.rs writes into the current folder.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

/** @typedef {import("playwright-core").Page} Page */

const onPath = (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, "chromium"));
const executablePath = process.env.CHROMIUM ?? onPath.find((path) => existsSync(path));
assert.ok(executablePath, "chromium is not on the PATH: run .ci/install-web, or set CHROMIUM");
const browser = await chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
after(() => browser.close());

/**
 * A test in a page of its own, which may log nothing and ask for nothing but its file.
 * @param {string} name @param {(page: Page) => Promise<void>} steps
 */
function pageTest(name, steps, file = "specmine-report.html") {
  test(name, async () => {
    const page = await browser.newPage({ offline: true });
    const url = pathToFileURL(file).href;
    /** @type {string[]} */
    const faults = [];
    page.setDefaultTimeout(120_000);
    page.on("console", (message) => faults.push(message.text()));
    page.on("pageerror", (error) => faults.push(String(error)));
    page.on("request", (request) => request.url() === url || faults.push(request.url()));
    await page.goto(url);
    assert.deepEqual(faults, []);
    await steps(page);
    assert.deepEqual(faults, []);
    await page.close();
  });
}

/** @param {Page} page @param {string} name */
async function go(page, name) {
  const item = page.locator("nav a", { hasText: name });
  await item.click();
  await item.and(page.locator("[aria-current]")).waitFor();
}

pageTest("a search by keyboard ends in a scenario's source, at an address that can be shared", async (page) => {
  await page.keyboard.press("/");
  await page.keyboard.type("someone waiting");
  assert.match(await page.locator(".hit").first().innerText(), /Someone is waiting/);
  await page.keyboard.press("Enter");
  const cited = page.locator("details[open] .cited");
  assert.match(await cited.innerText(), /13\s*if \(loan\.holds > 0\)/);
  await page.reload();
  assert.match(await cited.innerText(), /loan\.holds > 0/);
});

pageTest("the map leads to a capability, where a click or a key opens a scenario", async (page) => {
  await page.locator("svg a", { hasText: "Shelves" }).click();
  await page.locator("summary", { hasText: "Shelf is too wide" }).click();
  assert.match(await page.locator(".cited").innerText(), /req\.body\.width > 200/);
  await page.keyboard.press("k");
  await page.keyboard.press("Enter");
  await page.locator(".source").nth(1).waitFor();
  assert.equal(await page.locator("details[open]").count(), 2);
});

pageTest("routes, transitions and drift link to their Requirement", async (page) => {
  for (const [name, link] of [
    ["Routes", "tr.open a:has-text('/renew')"],
    ["States", "svg a:has-text('Renew loan')"],
    ["No test", "h3 a:has-text('Renew loan')"],
    ["Drift", ".finding:has-text('at least 5') h3 a"],
  ]) {
    await go(page, name);
    await page.locator(link).first().click();
    assert.match(await page.locator("article.target h3").innerText(), /Renew loan\s*drift/);
  }
});

pageTest("the theme follows the system, and a key switches it", async (page) => {
  const colour = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  const light = await colour();
  await page.emulateMedia({ colorScheme: "dark" });
  await page.reload();
  assert.notEqual(await colour(), light);
  await page.keyboard.press("t");
  assert.equal(await colour(), light);
  await page.reload();
  assert.equal(await colour(), light);
});

pageTest("access, an entity and an operation's fields lead to one another", async (page) => {
  await go(page, "Access");
  await page.locator(".facts a", { hasText: "archivist" }).click();
  await page.locator("h1", { hasText: "archivist" }).waitFor();
  assert.equal(await page.locator("tbody tr").count(), 1);
  await page.locator("tbody a", { hasText: "/boxes" }).click();
  await page.locator(".target .contract summary").click();
  assert.match(await page.locator(".target .contract table").first().innerText(), /id\s+\w*\s*path\s+yes/);
  await page.locator(".target .facts a", { hasText: /box/i }).first().click();
  await page.locator("h2", { hasText: "Writers" }).waitFor();
  assert.match(await page.locator("tbody").first().innerText(), /DELETE\s+\/boxes\/\{id\}\s+delete/);
  await go(page, "Coverage");
  assert.match(await page.locator(".figures").innerText(), /routes understood/);
});

pageTest("an open scenario has an address, and a place in the code finds it", async (page) => {
  await page.locator("#search").fill("LoanService.ts:13");
  await page.locator(".hit", { hasText: "Someone is waiting" }).click();
  await page.locator(".target summary", { hasText: "Fine is unpaid" }).click();
  const shared = page.url();
  await page.goto(shared.split("#")[0]);
  await page.goto(shared);
  assert.match(await page.locator("details[open] .cited").last().innerText(), /loan\.fine > 10/);
});

pageTest("on a phone nothing is cut off, and a path has the width of the page", async (page) => {
  await page.setViewportSize({ width: 390, height: 800 });
  const overflow = (/** @type {string} */ selector) =>
    page.locator(selector).evaluateAll((all) => Math.max(...all.map((it) => it.scrollWidth - it.clientWidth)));
  assert.equal(await overflow(".map .picture"), 0);
  for (const name of ["Routes", "Access", "Entities"]) {
    await go(page, name);
    assert.equal(await overflow("html, .scrolls"), 0, name);
  }
  await go(page, "Routes");
  const box = await page.locator("td .path", { hasText: "/renew" }).boundingBox();
  assert.ok(box && box.height < 30, JSON.stringify(box));
});

pageTest(
  "Back finds the tab, the filter and the place on the page",
  async (page) => {
    await go(page, "Routes");
    await page.locator(".tabs button", { hasText: "Writes with no gate" }).click();
    await page.getByLabel("Filter the routes").fill("post part");
    await page.locator(".more").evaluate((more) => more.scrollIntoView());
    const link = page.locator("tbody a").nth(200);
    await link.scrollIntoViewIfNeeded();
    const [address, scroll] = [page.url(), await page.evaluate(() => scrollY)];
    await link.dispatchEvent("click");
    await page.locator("article.target").waitFor();
    await page.goBack();
    await link.waitFor();
    assert.match(address, /tab=Writes.*q=post/);
    assert.match(await page.locator("[aria-pressed=true]").innerText(), /^Writes/);
    assert.equal(await page.getByLabel("Filter the routes").inputValue(), "post part");
    assert.equal(await page.evaluate(() => scrollY), scroll);
  },
  "large.html",
);

pageTest("text from the repository stays text on every page", async (page) => {
  const shown = await page.evaluate(async () => {
    let text = "";
    for (const item of document.querySelectorAll("nav a")) {
      location.hash = item.getAttribute("href") ?? "";
      await new Promise((done) => setTimeout(done));
      dispatchEvent(new Event("hashchange"));
      for (const details of document.querySelectorAll("details")) details.dispatchEvent(new Event("toggle"));
      if (document.querySelector("main :is(img, script, [onload])") || "hacked" in window) return "hacked";
      text += document.querySelector("main")?.textContent;
    }
    return text;
  });
  for (const text of [
    "<script>window.hacked = 1</script>",
    "<b>bold</b>",
    "<svg onload",
    "src/<i>hostile.ts",
    "\\u{202e}",
  ]) {
    assert.ok(shown.includes(text), text);
  }
  assert.ok(!shown.includes("hunter2") && !shown.includes("\u202e"));
  await page.locator("#search").fill("<b>bold( [");
  assert.match(await page.locator(".lead").innerText(), /0 results for “<b>bold\( \[”/);
});

pageTest(
  "100 units are all on the map, and 1,000 routes are drawn a part at a time",
  async (page) => {
    assert.equal(await page.locator(".spoke").count(), 100);
    await go(page, "Routes");
    assert.equal(await page.locator(".tabs button").first().innerText(), "All 1,000");
    assert.equal(await page.locator("tbody tr").count(), 150);
    await page.locator(".more").evaluate((more) => more.scrollIntoView());
    await page.locator("tbody tr").nth(299).waitFor();
    await page.getByLabel("Filter the routes").fill("/partjjx/");
    assert.equal(await page.locator("tbody tr").count(), 10);
  },
  "large.html",
);
