// Talks to `specmine mcp`, which serves the repository that ../node.rs makes in the current folder.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { after, afterEach, test } from "node:test";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";

const { SPECMINE = "specmine", SPECMINE_CACHE_DIR = "" } = process.env;
const client = new Client({ name: "specmine-tests", version: "1" });
const server = { command: SPECMINE, args: ["mcp", resolve(".")], cwd: "..", env: { SPECMINE_CACHE_DIR } };
await client.connect(new StdioClientTransport(server));
after(() => client.close());
afterEach(() => assert.equal(execFileSync("git", ["status", "--porcelain"], { encoding: "utf8" }), ""));

/** @param {string} name @param {Record<string, unknown>} input */
async function call(name, input = {}, isError = false) {
  const result = await client.callTool({ name, arguments: input }, undefined, { timeout: 300_000 });
  const [{ text }] = /** @type {{ text: string }[]} */ (result.content);
  assert.equal(result.isError, isError, text);
  return text;
}

/** @param {string} name @param {Record<string, unknown>} input */
const refusal = (name, input = {}) => call(name, input, true);

/** @param {string} path @param {(text: string) => string} edit @param {() => Promise<void>} steps */
async function whileEdited(path, edit, steps) {
  const before = readFileSync(path, "utf8");
  writeFileSync(path, edit(before));
  await steps().finally(() => writeFileSync(path, before));
}

test("the tools are listed as read-only", async () => {
  const { tools } = await client.listTools();
  const names = `scope routes access callers callees rules explain search contract affects untested data states coverage
    check diff`.split(/\s+/);
  assert.deepEqual(
    tools.map((tool) => tool.name),
    names,
  );
  assert.ok(tools.every((tool) => tool.annotations?.readOnlyHint));
});

test("each tool answers", async () => {
  assert.match(await call("scope", { focus: "loans" }), /Loans/);
  assert.match(
    await call("routes", { contains: "post /loans/{id}/renew" }),
    /^POST +\/loans\/\{id\}\/renew.*src\/app\.ts:8\n$/,
  );
  assert.match(await call("callers", { symbol: "unfined" }), /LoanService\.renew[^]*LoanService\.close/);
  assert.match(await call("callees", { symbol: "LoanService.renew" }), /LoanService\.unfined/);
  assert.match(await call("rules"), /loans: \d+ blocks/);
  assert.match(await call("rules", { capability: "loans" }), /WHEN .* at least 3 .*THEN .*409.*LoanService\.ts:12/);
  assert.match(await call("explain", { what: "POST /loans/{id}/renew" }), /13 \| if \(loan\.holds > 0\)/);
  assert.match(await call("states", { entity: "Loan" }), /-> Returned/);
});

test("a lead's questions are answered", async () => {
  assert.match(await call("search", { words: "renew a loan with holds" }), /^Renew loan[^]*holds/);
  assert.match(await call("contract", { operation: "POST /loans/7/renew" }), /who: .*\n[^]*takes: id[^]*409/);
  assert.match(await call("affects", { symbol: "unfined" }), /\/renew[^]*bears on 2 operations/);
  assert.match(await call("untested", { what: "loans" }), /No test was matched to \d+ of/);
  assert.match(await call("access"), /\d+ operations: /);
  assert.match(await call("coverage"), /routes/i);
  assert.match(await call("data"), /Loan|No stored entities/);
  assert.match(await refusal("affects", { symbol: "--help" }), /no block matches/);
});

test("a long answer comes in small pages that lose nothing", async () => {
  const pages = [await call("routes")];
  while (pages.at(-1)?.includes(`page=${pages.length + 1}`))
    pages.push(await call("routes", { page: pages.length + 1 }));
  assert.ok(pages.length > 1 && pages.every((page) => page.length < 8200));
  assert.equal(new Set(pages.join("").match(/\/row\d+/g)).size, 200);
  assert.match(await refusal("routes", { page: 99 }), /only \d pages/);
});

test("answers follow an edit", async () => {
  assert.match(await call("check"), /No drift/);
  const raise = (/** @type {string} */ text) => text.replace("= 3", "= 5");
  await whileEdited("src/loans/policy.ts", raise, async () => {
    assert.match(await call("check"), /was: .*at least 3[^]*now: .*at least 5/);
    assert.match(await call("diff", { base: "HEAD" }), /at least 5/);
  });
});

test("bad input is an error that says what is wrong, and no value passes for a flag", async () => {
  assert.match(await refusal("explain"), /`what` must be a string/);
  assert.match(await refusal("check", { stamp: true }), /takes no `stamp`/);
  assert.match(await refusal("callers", { symbol: "unfind" }), /did you mean `unfined`/);
  assert.match(await refusal("diff", { base: "HEAD", head: "--change=x" }), /unknown revision/);
  await assert.rejects(call("mine"), /no tool is called mine/);
});

test("nothing outside the folder is read", async () => {
  mkdirSync("../outside");
  writeFileSync("../outside/spec.md", "### Requirement: Private\n");
  writeFileSync("../outside/a.ts", "export function hidden(a) { if (a > 1) throw new Error(); }\n");
  assert.match(await refusal("explain", { what: "../outside/a.ts:1" }), /no file matches/);
  symlinkSync(resolve("../outside"), "openspec/specs/linked");
  assert.match(await refusal("check").finally(() => rmSync("openspec/specs/linked")), /leads out of the served folder/);
  const point = (/** @type {string} */ text) => `queries = "../outside"\n${text}`;
  await whileEdited("specmine.toml", point, async () => assert.match(await refusal("routes"), /leads out/));
});
