// node bundle.js FOLDER GOROOT QUALITY writes the page into a folder that has its WebAssembly module.
import { build } from "esbuild";
import { copyFileSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { brotliCompressSync, constants } from "node:zlib";

const [outdir, goRoot, quality] = process.argv.slice(2);
await build({
  entryPoints: ["src/main.ts", "src/worker.ts", "src/style.css", "src/index.html"],
  loader: { ".hlsl": "text", ".hlsli": "text", ".html": "copy" },
  format: "esm",
  alias: { "go-runtime": join(goRoot, "lib/wasm/wasm_exec.js") },
  bundle: true,
  minify: true,
  target: "es2022",
  logLevel: "warning",
  outdir,
});

// The worker unpacks the module itself, so the download is small from any host.
const module = join(outdir, "dxabi.bin");
const params = { [constants.BROTLI_PARAM_QUALITY]: Number(quality), [constants.BROTLI_PARAM_LGWIN]: constants.BROTLI_MAX_WINDOW_BITS };
writeFileSync(module, brotliCompressSync(readFileSync(module), { params }));
copyFileSync("node_modules/brotli-dec-wasm/pkg/brotli_dec_wasm_bg.wasm", join(outdir, "brotli.wasm"));

const packages = Object.entries(JSON.parse(readFileSync("package-lock.json", "utf8")).packages)
  .filter(([folder, details]) => folder && !details.dev)
  .flatMap(([folder]) => ["LICENSE", "LICENSE-MIT.txt"].map((name) => [folder.replace("node_modules/", ""), join(folder, name)]));
const licences = [["dxabi", "../../../LICENSE"], ["Go", join(goRoot, "LICENSE")], ...packages]
  .filter(([, file]) => existsSync(file))
  .map(([name, file]) => `${name}\n\n${readFileSync(file, "utf8")}`);
writeFileSync(join(outdir, "licences.txt"), licences.join("\n----\n\n"));
