// Runs the core. The first message is its module; each later one is a request, answered in order.

import type { Reply, Service } from "./protocol";

type Exports = Record<Service, () => number> & {
  memory: WebAssembly.Memory;
  buffer(length: number): number;
};

function exchange(core: Exports, service: Service, request: unknown): Reply {
  const bytes = (length: number): Uint8Array => {
    // Asking for room may grow the memory, which detaches its old buffer.
    const start = core.buffer(length) >>> 0;
    return new Uint8Array(core.memory.buffer, start, length);
  };
  // The core refuses half of a surrogate pair, which JSON would keep as an escape.
  const whole = (_: string, value: unknown): unknown =>
    typeof value === "string" ? value.replace(/\p{Surrogate}/gu, "\ufffd") : value;
  const encoded = new TextEncoder().encode(JSON.stringify(request, whole));
  bytes(encoded.length).set(encoded);
  return JSON.parse(new TextDecoder().decode(bytes(core[service]())));
}

onmessage = ({ data: module }: MessageEvent<WebAssembly.Module>): void => {
  const progress = (start: number, length: number): void => {
    const json = new TextDecoder().decode(new Uint8Array(core.memory.buffer, start >>> 0, length));
    postMessage({ progress: JSON.parse(json) });
  };
  const instance = new WebAssembly.Instance(module, { page: { progress } });
  const core = instance.exports as unknown as Exports;
  onmessage = ({ data: [service, request] }: MessageEvent<[Service, unknown]>): void => {
    try {
      postMessage(exchange(core, service, request));
    } catch (error) {
      postMessage({ crash: String(error) });
    }
  };
};
