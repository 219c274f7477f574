import assert from "node:assert/strict";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, afterEach, before, beforeEach, test } from "node:test";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import { setText, settled, site, start } from "./browser.js";

const corpus = (name) => fileURLToPath(new URL(`../../../../corpus/${name}`, import.meta.url));
const scratch = mkdtempSync(join(tmpdir(), "playground-"));
let browser, page;

before(async () => {
  browser = await start();
  page = await browser.open();
});
after(async () => {
  await browser.stop();
  rmSync(scratch, { recursive: true });
});
beforeEach(() => example("Padding"));
afterEach(() => assert.deepEqual(browser.problems.splice(0), []));

const text = (selector) => page.locator(selector).first().textContent();
const shows = (selector, hasText) => page.locator(selector, { hasText }).first().waitFor();
const cell = (path, side = 0) => page.locator(".picture").first().locator(".side").nth(side).locator(".cell", { hasText: path }).first();

async function example(name) {
  await page.selectOption("#examples", name);
  await settled(page);
}

async function showTab(name) {
  await page.getByRole("tab", { name }).click();
  await settled(page);
}

/** This drags files or folders from the disk onto the editor, as the operating system would. */
async function drop(...files) {
  const session = await page.context().newCDPSession(page);
  for (const type of ["dragEnter", "dragOver", "drop"]) {
    await session.send("Input.dispatchDragEvent", { type, x: 300, y: 300, data: { items: [], files, dragOperationsMask: 1 } });
  }
}

test("the whole download is at most 4 MB", () => {
  const size = readdirSync(site).reduce((total, name) => total + gzipSync(readFileSync(join(site, name))).length, 0);
  console.log(`the page takes ${size} bytes compressed`);
  assert.ok(size <= 4_000_000, `${size} bytes`);
});

test("every example is read, and only the one with mistakes has errors", async () => {
  for (const name of await page.locator("#examples option:not([hidden])").allTextContents()) {
    await example(name);
    assert.equal(await text("#stale"), "", name);
    assert.equal(await page.locator("#count.error").count() > 0, name === "Mistakes", name);
  }
});

test("Direct3D is drawn beside Vulkan, in the layout that is chosen", async () => {
  await setText(page, "cbuffer C { float a; float2x2 m; float b; };");
  assert.match(await cell(/^b/, 0).getAttribute("aria-label"), /Direct3D: offset 40, 4 bytes/);
  assert.match(await cell(/^b/, 1).getAttribute("aria-label"), /Vulkan: offset 48, 4 bytes/);
  assert.match(await text(".difference"), /is at 40 in Direct3D and at 48 in Vulkan/);
  await page.selectOption("#vulkan", "scalar");
  await settled(page);
  assert.match(await cell(/^b/, 1).getAttribute("aria-label"), /Vulkan: offset 20, 4 bytes/);
});

test("pointing at a member lights it in the text and in the picture", async () => {
  await setText(page, "cbuffer C { /* größe */ float first; float4 second; };");
  await cell("second").hover();
  assert.equal(await text(".cm-content .lit"), "second");
  assert.match(await text("#detail"), /float4 second · Direct3D: offset 16, 16 bytes/);
  await page.locator(".cm-content").getByText("first").hover();
  await shows(".cell.lit", "first");
  await shows(".offsets", "Direct3D: offset 0, 4 bytes");
});

test("half-typed text keeps the last good picture, and is marked", async () => {
  await setText(page, "cbuffer C { float first; float kept; };");
  for (const halfTyped of ["cbuffer C { float first; flo float kept; };", "cbuf"]) {
    await setText(page, halfTyped);
    assert.match(await text("#stale"), /last good result.*padding\.hlsl:1:/);
    assert.equal(await cell("kept").count(), 1);
  }
  await page.locator(".cm-lintRange-error, .cm-lintPoint-error").first().waitFor({ state: "attached" });
});

test("text with an error shows the declarations that were understood", async () => {
  const shown = () => page.locator(".picture").evaluateAll((all) => all.map((p) => /Buffer\w/.exec(p.textContent)[0] + (p.matches(".old") ? " old" : "")));
  await setText(page, '#include "absent.h"\ncbuffer BufferA { float a; float4 b; };');
  assert.deepEqual(await shown(), ["BufferA"]);
  assert.match(await text("#stale"), /what was understood.*absent\.h/);
  assert.match(await cell(/^b/, 1).getAttribute("aria-label"), /Vulkan: offset 16/);

  await setText(page, "cbuffer BufferA { float a; };\ncbuffer BufferB { float b; float c; };");
  await setText(page, "cbuffer BufferA { float a; float added; };\ncbuffer BufferB { float b; flo c; };\ncbuffer BufferC { float d;");
  assert.deepEqual(await shown(), ["BufferA", "BufferB old", "BufferC"]);
  await cell("added").hover();
  assert.equal(await text(".cm-content .lit"), "added");
});

test("an edit leaves the other buffers alone, and they still lead to their text", async () => {
  const second = "cbuffer B { float x; float4 y; float z; };";
  await setText(page, `cbuffer A { float a; };\n${second}`);
  const picture = await page.locator(".picture").last().elementHandle();
  await setText(page, `cbuffer A { float a; float4 b; float c; };\n${second}`);
  assert.ok(await picture.evaluate((element) => element.isConnected));
  await page.locator(".cell", { hasText: /^y/ }).first().hover();
  assert.equal(await text(".cm-content .lit"), "y");
  await page.getByRole("button", { name: "Apply" }).last().click();
  await shows(".cm-content", "float4 y; float x;");
});

test("a click applies the tighter order, and undo takes it back", async () => {
  await setText(page, "cbuffer C { float a; float4 b; float c; };");
  await page.getByRole("button", { name: "Apply" }).click();
  await shows(".side h3", "32 bytes");
  assert.equal(await text(".cm-content"), "cbuffer C { float4 b; float a; float c; };");
  await page.keyboard.press("ControlOrMeta+z");
  await shows(".side h3", "48 bytes");
});

test("flags change the result, and a finding leads to its place", async () => {
  await example("Includes and macros");
  assert.equal(await cell("emissive").count(), 1);
  await page.fill("#flags", "-T ps_6_6 -DEMISSIVE=0");
  await settled(page);
  assert.equal(await cell("emissive").count(), 0);
  await cell("roughness").click();
  assert.equal(await page.inputValue("#open"), "surface.hlsli");
  await showTab("Interface");
  assert.match(await text("#sections"), /t0.*albedo.*Texture2D<float4>.*TEXCOORD.*SV_T/is);

  await example("Mistakes");
  await page.locator(".findings .error .link").first().click();
  assert.equal(await page.evaluate(() => window.getSelection().toString()), "mask");
});

test("host code comes in four languages, and can be copied", async () => {
  await showTab("Host code");
  for (const [language, expected] of Object.entries({ rust: /pub struct Frame/, csharp: /StructLayout/, go: /type Frame struct/, cpp: /static_assert/ })) {
    await page.selectOption("#language", language);
    await settled(page);
    assert.match(await text("#source"), expected);
  }
  await page.check("#compact");
  await shows("#source", "in seconds");
  await page.click("#copy");
  await shows("#message", "copied");
  assert.equal(await page.evaluate(() => navigator.clipboard.readText()), await text("#source"));
});

test("a container, a SPIR-V module and a folder can be dropped", async () => {
  await drop(corpus("layout/struct_nested.dxil"));
  await shows(".picture h2", "TerrainMaterial");
  await drop(corpus(`vulkan/${readdirSync(corpus("vulkan")).find((name) => name.endsWith(".spv"))}`));
  await shows(".picture h2", "binding");

  mkdirSync(join(scratch, "game/common"), { recursive: true });
  mkdirSync(join(scratch, "game/passes"));
  writeFileSync(join(scratch, "game/common/frame.hlsli"), Buffer.from("\ufeffcbuffer FromInclude { float x; };\r\n", "utf16le"));
  writeFileSync(join(scratch, "game/passes/lit.hlsl"), '#include "common/frame.hlsli"\n#include "../common/empty.h"');
  writeFileSync(join(scratch, "game/common/empty.h"), "");
  writeFileSync(join(scratch, "game/huge.dds"), Buffer.alloc(40 << 20));
  await drop(join(scratch, "game"));
  await shows(".picture h2", "FromInclude");
  await example("Padding");
  await page.setInputFiles("#folder-picker", join(scratch, "game"));
  await shows(".picture h2", "FromInclude");
});

test("a link carries the whole state", async () => {
  await example("Includes and macros");
  await page.selectOption("#open", "surface.hlsli");
  await setText(page, "struct Surface { float2 tiling; float4 tint; float edited; };\nstruct Extra { int z; }; // größe");
  await page.fill("#flags", "-T ps_6_0");
  await page.fill("#types", "Extra");
  await page.selectOption("#vulkan", "gl");
  await showTab("Host code");
  await page.selectOption("#language", "rust");
  await settled(page);
  await page.click("#share");
  await shows("#message", "copied");
  const link = await page.evaluate(() => navigator.clipboard.readText());

  const other = await browser.open({}, link);
  await other.locator("#source", { hasText: "pub struct Extra" }).waitFor();
  for (const id of ["#flags", "#types", "#vulkan", "#language", "#main", "#open"]) assert.equal(await other.inputValue(id), await page.inputValue(id));
  assert.equal(await other.textContent("#source"), await text("#source"));
  await other.goto(link.slice(0, -20));
  await other.locator("#message", { hasText: "damaged" }).waitFor();
  await other.context().close();
});

test("a link of the first version still opens", async () => {
  await page.evaluate((hash) => (location.hash = hash), readFileSync(new URL("link1.txt", import.meta.url), "utf8").trim());
  await shows(".picture h2", "Stored");
});

test("input that is too large gets a message, and the page goes on", async () => {
  await page.evaluate(() => navigator.clipboard.writeText("float x;\n".repeat(200_000)));
  await page.focus(".cm-content");
  await page.keyboard.press("ControlOrMeta+v");
  await shows("#message", "longer than 1 MB");
  writeFileSync(join(scratch, "huge.hlsl"), Buffer.alloc(33 << 20, " "));
  await drop(join(scratch, "huge.hlsl"));
  await shows("#message", "more than 32 MB");

  const doubling = Array.from({ length: 40 }, (_, i) => `#define M${i + 1} M${i} M${i}\n`).join("");
  await setText(page, `${doubling}M40`);
  assert.match(await text("#stale"), /limit|more than/);
  await setText(page, "cbuffer Recovered { float x; };");
  assert.match(await text(".picture h2"), /Recovered/);
});

test("names stay text", async () => {
  const markup = "<img src=x onerror=console.error(1)>";
  await page.setInputFiles("#files-picker", { name: `${markup}.hlsl`, mimeType: "text/plain", buffer: Buffer.from(`#error ${markup}`) });
  await shows("#stale", markup);
  await showTab("Findings");
  await shows(".findings", markup);
  assert.equal(await page.locator("img:not(.cm-widgetBuffer)").count(), 0);
});

test("the keyboard reaches the tabs, the members and their declarations", async () => {
  await setText(page, "cbuffer C { float4 one; float4 two; };");
  await page.keyboard.press("Tab");
  await page.keyboard.press("ArrowRight");
  assert.equal(await text('[role="tab"][aria-selected="true"]:focus'), "Interface");
  await page.keyboard.press("ArrowLeft");
  await settled(page);
  for (const key of ["Tab", "Tab", "ArrowDown"]) await page.keyboard.press(key);
  assert.match(await text("#detail"), /two · Direct3D: offset 16/);
  await page.keyboard.press("Enter");
  assert.equal(await page.evaluate(() => window.getSelection().toString()), "two");
});

test("it fits a phone, and follows the system's dark theme", async () => {
  const phone = await browser.open({ viewport: { width: 360, height: 740 }, colorScheme: "dark" });
  for (const tab of await phone.getByRole("tab").all()) {
    await tab.click();
    await settled(phone);
    assert.equal(await phone.evaluate(() => document.documentElement.scrollWidth), 360);
  }
  const background = () => phone.evaluate(() => getComputedStyle(document.body).backgroundColor);
  assert.equal(await background(), "rgb(21, 24, 30)");
  await phone.click("#theme");
  assert.equal(await background(), "rgb(255, 255, 255)");
  await phone.context().close();
});
