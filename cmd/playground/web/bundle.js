// node bundle.js FOLDER GOROOT writes all of the page except its WebAssembly module.
import { build } from "esbuild";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const [outdir, goRoot] = process.argv.slice(2);
await build({
  entryPoints: ["src/main.ts", "src/worker.ts", "src/style.css", "src/index.html"],
  loader: { ".hlsl": "text", ".hlsli": "text", ".html": "copy" },
  alias: { "go-runtime": join(goRoot, "lib/wasm/wasm_exec.js") },
  bundle: true,
  minify: true,
  target: "es2022",
  logLevel: "warning",
  outdir,
});

const packages = Object.entries(JSON.parse(readFileSync("package-lock.json", "utf8")).packages)
  .filter(([folder, details]) => folder && !details.dev)
  .map(([folder]) => [folder.replace("node_modules/", ""), join(folder, "LICENSE")]);
const licences = [["dxabi", "../../../LICENSE"], ["Go", join(goRoot, "LICENSE")], ...packages]
  .filter(([, file]) => existsSync(file))
  .map(([name, file]) => `${name}\n\n${readFileSync(file, "utf8")}`);
writeFileSync(join(outdir, "licences.txt"), licences.join("\n----\n\n"));
