// Runs the compiler. The build makes `bindings` from `wasm/lib.rs`.

import { Playground, initSync } from "../bindings/yieldc";
import type { Bytes } from "./files";
import { withLineEndsOf } from "./line-ends";
import type { FromWorker, ToWorker } from "./messages";
import type { Outcome, Request } from "./protocol";

function start(module: WebAssembly.Module): Playground {
  initSync({ module });
  return new Playground();
}

function call(compiler: Playground, request: Request, bytes: Bytes): { json: string; bytes: Bytes } {
  const reply = compiler.answer(JSON.stringify(request), bytes);
  return { json: reply.json, bytes: reply.intoBytes() };
}

function answer(compiler: Playground, request: Request, bytes: Bytes): FromWorker {
  if (request.ask !== "edit") return call(compiler, request, bytes);
  const opened = call(compiler, { ask: "opened", path: request.path }, bytes);
  const outcome = JSON.parse(opened.json) as Outcome;
  if ("Err" in outcome || outcome.Ok.ask !== "opened") return opened;
  // Half of a surrogate pair has no place in any file, and the compiler would refuse the whole text.
  return call(compiler, { ...request, text: withLineEndsOf(outcome.Ok.answer, request.text.toWellFormed()) }, bytes);
}

let compiler: Playground | undefined;

onmessage = ({ data }: MessageEvent<ToWorker>): void => {
  try {
    if ("module" in data) compiler = start(data.module);
    else if (compiler) postMessage(answer(compiler, data.request, data.bytes));
  } catch (error) {
    // A trap leaves the module in no state to go on. The page starts another worker.
    compiler = undefined;
    console.error(error);
    // Firefox has a name of its own for running out of stack.
    const isTooDeep = error instanceof RangeError || (error instanceof Error && error.name === "InternalError");
    postMessage({ crash: isTooDeep ? "stack" : "other" } satisfies FromWorker);
  }
};
