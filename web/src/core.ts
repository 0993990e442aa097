// The Rust core, in a worker, so that no search can freeze the page.

import { decompress } from "lzma1";
import { find } from "./dom";
import { toBytes } from "./packing";
import type { Answers, Finding, Reply, Requests, Service } from "./protocol";

/** The code of worker.ts, which the build puts here. */
declare const WORKER: string;

/** The worker was stopped before it could answer. */
export class Stopped extends Error {}

/** The core failed, and has forgotten what it was told. */
export class Crashed extends Error {}

export async function compile(): Promise<WebAssembly.Module> {
  return WebAssembly.compile(new Uint8Array(decompress(toBytes(find("#core").textContent))));
}

const workerUrl = URL.createObjectURL(new Blob([WORKER], { type: "text/javascript" }));

interface Waiter {
  resolve(answer: unknown): void;
  reject(why: Error): void;
}

export class Core<Name extends Service> {
  private worker: Worker | undefined;
  private waiting: Waiter[] = [];

  constructor(
    private readonly module: WebAssembly.Module,
    private readonly service: Name,
    private readonly progressed: (soFar: Finding[]) => void = () => undefined,
  ) {}

  get isBusy(): boolean {
    return this.waiting.length > 0;
  }

  /** False at first, and after a stop or a crash. */
  get isRunning(): boolean {
    return this.worker !== undefined;
  }

  ask<Kind extends keyof Requests[Name] & keyof Answers[Name]>(
    kind: Kind,
    body: Requests[Name][Kind],
  ): Promise<Answers[Name][Kind]> {
    this.worker ??= this.spawn();
    this.worker.postMessage([this.service, { [kind]: body }]);
    return new Promise((resolve, reject) => this.waiting.push({ resolve, reject }));
  }

  stop(why: Error = new Stopped("Stopped.")): void {
    if (this.worker) this.worker.onmessage = null;
    this.worker?.terminate();
    this.worker = undefined;
    for (const waiter of this.waiting.splice(0)) waiter.reject(why);
  }

  private spawn(): Worker {
    const worker = new Worker(workerUrl);
    worker.postMessage(this.module);
    const crash = (why: string): void => this.stop(new Crashed(`advc failed here (${why}).`));
    worker.onerror = (event) => crash(event.message ?? "no worker could be started");
    worker.onmessage = ({ data: reply }: MessageEvent<Reply>) => {
      if ("crash" in reply) crash(reply.crash);
      else if ("progress" in reply) this.progressed(reply.progress);
      else if ("error" in reply) this.waiting.shift()?.reject(new Error(reply.error));
      else this.waiting.shift()?.resolve(Object.values(reply.ok)[0]);
    };
    return worker;
  }
}
