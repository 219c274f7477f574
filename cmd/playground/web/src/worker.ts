// The worker runs dxabi as WebAssembly, so that the page never waits for it.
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

async function run(): Promise<void> {
  const download = await fetch("dxabi.bin");
  if (!download.ok || !download.body) throw new Error(`dxabi.bin could not be loaded (${download.status})`);
  const module = new Response(download.body.pipeThrough(new DecompressionStream("gzip")), { headers: { "Content-Type": "application/wasm" } });
  const go = new Go();
  const exited = go.run((await WebAssembly.instantiateStreaming(module, go.importObject)).instance);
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
