// This measures the time from an edit of a 300-line shader until the new picture is laid
// out. The edit moves every member of the first buffer, and both targets are drawn.
import { setText, start } from "./browser.js";

const [warmUp, edits, goal] = [10, 40, 50];
const types = ["float", "float3", "float2", "float4x4", "uint", "float4"];
const range = (n) => Array.from({ length: n }, (_, i) => i);

const lines = [
  ...range(5).flatMap((b) => [`cbuffer Buffer${b} : register(b${b})`, "{", ...range(16).map((m) => `    ${types[m % 6]} m${b}_${m};`), "};", ""]),
  ...range(10).map((t) => `Texture2D map${t} : register(t${t});`),
  "SamplerState smooth : register(s0);",
  ...range(17).flatMap((f) => [
    `float4 layer${f}(float2 uv, float3 normal)`, "{",
    `    float4 color = map${f % 10}.Sample(smooth, uv * m${f % 5}_2);`,
    `    float3 light = normalize(mul(m${f % 5}_3, float4(m${f % 5}_1, 0)).xyz);`,
    `    for (uint i = 0; i < m${f % 5}_4; i++)`,
    `        color.rgb += pow(saturate(dot(normal, light)), m${f % 5}_6 + i);`,
    `    if (color.a < m${f % 5}_12) discard;`, "    return color;", "}",
  ]),
  "float4 main(float2 uv : TEXCOORD0, float3 normal : NORMAL) : SV_Target", "{", "    float4 sum = 0;",
  ...range(31).map((f) => `    sum += layer${f % 17}(uv + ${f}, normal);`), "    return sum;", "}",
];
if (lines.length !== 300) throw new Error(`the shader has ${lines.length} lines`);

const browser = await start();
try {
  const page = await browser.open();
  await page.fill("#flags", "-T ps_6_6");
  await setText(page, lines.join("\n"));
  for (const key of ["ControlOrMeta+Home", "ArrowDown", "End"]) await page.keyboard.press(key);
  await page.evaluate(() => {
    window.times = [];
    let pressed;
    document.addEventListener("beforeinput", () => (pressed = performance.now()), true);
    const results = document.getElementById("results");
    new MutationObserver(() => {
      if (results.ariaBusy === "true") return;
      results.getBoundingClientRect(); // This makes the browser lay the page out.
      window.times.push(performance.now() - pressed);
      window.redrawn?.();
    }).observe(results, { attributeFilter: ["aria-busy"] });
  });
  let before;
  for (const i of range(warmUp + edits)) {
    if (i === warmUp) before = await browser.processorTime();
    await page.keyboard.insertText(` float added${i};`);
    await page.evaluate((n) => window.times.length > n || new Promise((resolve) => (window.redrawn = resolve)), i); // Polling would count as the page's work.
    await page.waitForTimeout(100);
  }
  const used = ((await browser.processorTime()) - before) / edits;
  if ((await page.locator(".side").count()) !== 10 || (await page.textContent("#stale"))) throw new Error("the shader was not drawn for both targets");
  const times = (await page.evaluate(() => window.times)).slice(warmUp).sort((a, b) => a - b);
  const at = (share) => times[Math.floor(share * (times.length - 1))].toFixed(1);
  console.log(`redraw after an edit: fastest ${at(0)} ms, median ${at(0.5)} ms, 90th percentile ${at(0.9)} ms; the goal is ${goal} ms`);
  console.log(`processor time for an edit, on all threads and with painting: ${used.toFixed(1)} ms`);
} finally {
  await browser.stop();
}
