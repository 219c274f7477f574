import { maxSeconds } from "./limits";
import type { Files, FromWorker, Request, Response, ToWorker } from "./protocol";

interface Job {
  files: Files;
  request: Request;
  done: (response: Response) => void;
}

/** An Engine runs one request at a time in a worker. Of those that wait, only the newest is run. */
export class Engine {
  private worker: Worker | undefined;
  private ready = false;
  private sent: Files = new Map();
  private running: Job | undefined;
  private waiting: Job | undefined;
  private timer = 0;

  submit(files: Files, request: Request, done: (response: Response) => void): void {
    this.waiting = { files: new Map(files), request, done };
    this.advance();
  }

  private advance(): void {
    const job = this.waiting;
    if (!job || this.running) return;
    this.worker ??= this.start();
    if (!this.ready) return;
    const clearFiles = [...this.sent.keys()].some((name) => !job.files.has(name));
    const changedFiles = new Map([...job.files].filter(([name, data]) => clearFiles || this.sent.get(name) !== data));
    [this.running, this.waiting, this.sent] = [job, undefined, job.files];
    this.worker.postMessage({ clearFiles, changedFiles, request: job.request } satisfies ToWorker);
    this.timer = setTimeout(() => this.stop(`this takes more than ${maxSeconds} seconds, which is the limit here`), maxSeconds * 1000);
  }

  private start(): Worker {
    const worker = new Worker("worker.js", { type: "module" });
    worker.onerror = (event) => this.stop(event.message || "worker.js could not be loaded");
    worker.onmessage = ({ data }: MessageEvent<FromWorker>) => {
      if (data.kind === "crashed") {
        this.stop(data.message);
      } else if (data.kind === "response") {
        this.finish(JSON.parse(data.json) as Response);
      } else {
        this.ready = true;
        this.advance();
      }
    };
    return worker;
  }

  private finish(response: Response): void {
    const job = this.running;
    this.running = undefined;
    clearTimeout(this.timer);
    this.advance();
    job?.done(response);
  }

  /** This fails the current request. The next one gets a new worker. */
  private stop(reason: string): void {
    this.worker?.terminate();
    if (!this.running) [this.running, this.waiting] = [this.waiting, undefined];
    [this.worker, this.ready, this.sent] = [undefined, false, new Map<string, Uint8Array>()];
    this.finish({ failed: true, findings: [{ severity: "error", code: "stopped", message: `dxabi stopped: ${reason}` }] });
  }
}
