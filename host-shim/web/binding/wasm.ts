/** Compiles muster-web.wasm, and moves bytes in and out of one instance of it. */

const ABI_MAJOR = 1;
const LONGEST_PLACE = 256;
const FILE_NAME = "muster-web.wasm";

interface Exports {
  memory: WebAssembly.Memory;
  _initialize(): void;
  muster_abi_version(): number;
  muster_input(length: number): number;
  muster_call(length: number): number;
  muster_output(): number;
  /** Since ABI 1.1. */
  muster_failed_check?(): number;
  muster_model_feed(address: number, length: number): void;
  muster_model_run(): void;
  muster_model_command(address: number, length: number): number;
}

/** In the order of `Event` in wasm/entry/web.cc. */
const EVENTS = [
  "input",
  "restart",
  "note",
  "waited",
  "remarks",
  "failure",
  "refusal",
  "output",
  "diagnostic",
] as const;
const CHUNK_BYTES = 1 << 20;

type ModelEventName = (typeof EVENTS)[number];
type ModelListener = (event: ModelEventName, at: number, text: string) => void;

const encoder = new TextEncoder();
const decoder = new TextDecoder();

async function read(url: URL): Promise<BufferSource> {
  // Node's fetch reads no files, and an import of node:fs would trouble bundlers.
  if (url.protocol === "file:") return process.getBuiltinModule("node:fs").readFileSync(url);
  const response = await fetch(url);
  if (!response.ok) throw new Error(`cannot load ${url}: HTTP ${response.status}`);
  return response.arrayBuffer();
}

/** Compiles the module, by default from the file beside this one. Any number of instances may share it. */
export async function compile(
  source: URL | BufferSource = new URL(FILE_NAME, import.meta.url),
): Promise<WebAssembly.Module> {
  return WebAssembly.compile(source instanceof URL ? await read(source) : source);
}

export function toBytes(text: string | Uint8Array): Uint8Array {
  return typeof text === "string" ? encoder.encode(text) : text;
}

export class Instance {
  readonly exports: Exports;

  constructor(module: WebAssembly.Module, onModelEvent?: ModelListener) {
    const imports = {
      // No view of the memory is kept, so there is none to renew.
      env: { emscripten_notify_memory_growth: (): void => {} },
      wasi_snapshot_preview1: {
        proc_exit: (): never => {
          throw new WebAssembly.RuntimeError("the module aborted");
        },
      },
      muster: {
        on_model_event: (event: number, at: number, address: number, length: number): void =>
          onModelEvent?.(EVENTS[event] as ModelEventName, at, this.read(address, length)),
      },
    };
    this.exports = new WebAssembly.Instance(module, imports).exports as unknown as Exports;
    this.exports._initialize();
    const major = this.exports.muster_abi_version() >>> 16;
    if (major !== ABI_MAJOR) throw new Error(`the module has ABI ${major}, not ${ABI_MAJOR}`);
  }

  /** Calls into the module. If that fails one of its checks, the error names the place. */
  run<Result>(call: (exports: Exports) => Result): Result {
    try {
      return call(this.exports);
    } catch (error) {
      const place = error instanceof WebAssembly.RuntimeError ? this.#failedCheck() : "";
      throw place ? new WebAssembly.RuntimeError(`a check failed at ${place}`) : error;
    }
  }

  #failedCheck(): string {
    const address = this.exports.muster_failed_check?.();
    return address ? this.read(address, LONGEST_PLACE).replace(/\0.*/s, "") : "";
  }

  /** Copies the bytes into the module's input buffer, and returns its address. */
  write(bytes: Uint8Array): number {
    const address = this.exports.muster_input(bytes.length);
    if (address === 0) throw new RangeError("one call takes at most 64 MiB");
    this.#view(address, bytes.length).set(bytes);
    return address;
  }

  /** Adds to the model's input, and returns the number of bytes. */
  feed(bytes: Uint8Array): number {
    for (let start = 0; start < bytes.length; start += CHUNK_BYTES) {
      const chunk = bytes.subarray(start, start + CHUNK_BYTES);
      this.run((exports) => exports.muster_model_feed(this.write(chunk), chunk.length));
    }
    return bytes.length;
  }

  read(address: number, length: number): string {
    return decoder.decode(this.#view(address, length));
  }

  #view(address: number, length: number): Uint8Array {
    // Addresses above 2 GiB arrive as negative numbers.
    return new Uint8Array(this.exports.memory.buffer, address >>> 0, length);
  }
}
