// node test/screenshot.js FILE takes the picture that is in the docs.
import { start } from "./browser.js";

const browser = await start();
try {
  const page = await browser.open({ viewport: { width: 1400, height: 840 } });
  await page.locator(".cell", { hasText: "cameraPosition" }).first().hover();
  await page.screenshot({ path: process.argv[2] });
} finally {
  await browser.stop();
}
