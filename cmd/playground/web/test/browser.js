// This serves the built page from dist on localhost, and opens it in headless Chromium.
import { existsSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { delimiter, extname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

export const site = fileURLToPath(new URL("../dist", import.meta.url));
const types = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css" };

function findChromium() {
  const names = ["chromium", "chromium-browser", "google-chrome"];
  const found = process.env.PATH.split(delimiter).flatMap((folder) => names.map((name) => join(folder, name))).find(existsSync);
  if (!process.env.CHROMIUM && !found) throw new Error("Chromium is not on the PATH; set CHROMIUM to its path");
  return process.env.CHROMIUM ?? found;
}

export async function start() {
  if (!existsSync(join(site, "dxabi.bin"))) throw new Error("build the page first: go run ./cmd/playground -o cmd/playground/web/dist");
  // The page is below a folder, as on most hosts.
  const server = createServer((request, response) => {
    const name = /^\/tools\/([\w.-]*)$/.exec(request.url)?.[1];
    const file = join(site, name || "index.html");
    if (name === undefined || !existsSync(file)) return response.writeHead(404).end();
    response.writeHead(200, { "Content-Type": types[extname(file)] ?? "application/octet-stream" }).end(readFileSync(file));
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  const url = `http://127.0.0.1:${server.address().port}/tools/`;
  const browser = await chromium.launch({ executablePath: findChromium(), args: ["--disable-gpu", "--disable-quic"] });
  const problems = [];
  return {
    url,
    /** These are the script errors, and the requests to anywhere else, of all pages so far. */
    problems,
    async open(options = {}, address = url) {
      const context = await browser.newContext({ viewport: { width: 1400, height: 860 }, permissions: ["clipboard-read", "clipboard-write"], ...options });
      context.setDefaultTimeout(Number(process.env.PAGE_TIMEOUT ?? 60_000));
      context.on("request", (request) => request.url().startsWith(url) || problems.push(request.url()));
      const page = await context.newPage();
      page.on("pageerror", (error) => problems.push(error.stack));
      page.on("console", (message) => message.type() === "error" && problems.push(message.text()));
      await page.goto(address);
      await settled(page);
      return page;
    },
    /** This gives the milliseconds of processor time that the pages and their workers have used. */
    async processorTime() {
      const { processInfo } = await (await browser.newBrowserCDPSession()).send("SystemInfo.getProcessInfo");
      return processInfo.reduce((total, { type, cpuTime }) => total + (type === "renderer" ? 1000 * cpuTime : 0), 0);
    },
    async stop() {
      await browser.close();
      server.close();
    },
  };
}

export async function settled(page) {
  await page.waitForSelector('#results[aria-busy="false"]');
}

export async function setText(page, text) {
  await page.focus(".cm-content");
  await page.keyboard.press("ControlOrMeta+a");
  await page.keyboard.insertText(text);
  await settled(page);
}
