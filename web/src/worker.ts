// Runs the compiler. `wasm/lib.rs` describes the calls.

import { withLineEndsOf } from "./line-ends";
import type { Bytes, FromWorker, Request, ToWorker } from "./protocol";

interface Exports {
  memory: WebAssembly.Memory;
  reserve(length: number): void;
  buffer_start(): number;
  buffer_length(): number;
  answer(jsonLength: number): number;
}

function start(module: WebAssembly.Module): Exports {
  // A dependency declares imports for random numbers, which nothing here calls.
  const imports: WebAssembly.Imports = {};
  for (const wanted of WebAssembly.Module.imports(module)) {
    (imports[wanted.module] ??= {})[wanted.name] = () => {
      throw new Error(`${wanted.name} is not provided`);
    };
  }
  return new WebAssembly.Instance(module, imports).exports as unknown as Exports;
}

function call(compiler: Exports, question: Request, bytes: Bytes): { json: string; bytes: Bytes } {
  // Any call may move the memory, so the view is made afresh.
  const buffer = (): Bytes =>
    new Uint8Array(compiler.memory.buffer, compiler.buffer_start() >>> 0, compiler.buffer_length());
  const request = new TextEncoder().encode(JSON.stringify(question));
  compiler.reserve(request.length + bytes.length);
  buffer().set(request);
  buffer().set(bytes, request.length);
  const length = compiler.answer(request.length);
  return { json: new TextDecoder().decode(buffer().subarray(0, length)), bytes: buffer().slice(length) };
}

function answer(compiler: Exports, request: Request, bytes: Bytes): FromWorker {
  if (request.ask !== "edit") return call(compiler, request, bytes);
  const opened = call(compiler, { ask: "opened", path: request.path }, bytes);
  const { Ok: old } = JSON.parse(opened.json) as { Ok?: string };
  if (old === undefined) return opened;
  // Half of a surrogate pair has no place in any file, and the compiler would refuse the whole text.
  return call(compiler, { ...request, text: withLineEndsOf(old, request.text.toWellFormed()) }, bytes);
}

let compiler: Exports | undefined;

onmessage = ({ data }: MessageEvent<ToWorker>): void => {
  try {
    if ("module" in data) compiler = start(data.module);
    else if (compiler) postMessage(answer(compiler, data.request, data.bytes));
  } catch (error) {
    compiler = undefined;
    console.error(error);
    // Firefox has a name of its own for running out of stack.
    const isTooDeep = error instanceof RangeError || (error instanceof Error && error.name === "InternalError");
    postMessage({ crash: isTooDeep ? "stack" : "other" } satisfies FromWorker);
  }
};
