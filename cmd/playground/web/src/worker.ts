// The worker runs dxabi as WebAssembly, so that the page never waits for it.
import { decompress, initSync } from "brotli-dec-wasm/web";
import "go-runtime";
import type { FromWorker, ToWorker } from "./protocol";

declare class Go {
  importObject: WebAssembly.Imports;
  run(instance: WebAssembly.Instance): Promise<void>;
}

declare const dxabi: {
  clearFiles(): void;
  putFile(name: string, data: Uint8Array): void;
  respond(request: string, done: (response: string) => void): void;
};

function post(message: FromWorker): void {
  postMessage(message);
}

async function download(url: string): Promise<Uint8Array<ArrayBuffer>> {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${url} could not be loaded (${response.status})`);
  return new Uint8Array(await response.arrayBuffer());
}

async function run(): Promise<void> {
  const [brotli, packed] = await Promise.all([download("brotli.wasm"), download("dxabi.bin")]);
  initSync({ module: brotli });
  const go = new Go();
  const { instance } = await WebAssembly.instantiate(decompress(packed) as Uint8Array<ArrayBuffer>, go.importObject);
  const exited = go.run(instance);
  onmessage = ({ data }: MessageEvent<ToWorker>) => {
    if (data.clearFiles) dxabi.clearFiles();
    for (const [name, contents] of data.changedFiles) dxabi.putFile(name, contents);
    dxabi.respond(JSON.stringify(data.request), (json) => post({ kind: "response", json }));
  };
  post({ kind: "ready" });
  await exited;
  throw new Error("it may have run out of memory");
}

run().catch((error: unknown) => post({ kind: "crashed", message: error instanceof Error ? error.message : String(error) }));
