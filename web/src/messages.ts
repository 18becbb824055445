// What the page and a worker send each other.

import type { Bytes } from "./files";
import type { Answer, Request } from "./protocol";

export type Ask = Request["ask"];

/** What a request holds besides its name. */
export type Question<Name extends Ask> = Omit<Extract<Request, { ask: Name }>, "ask">;

export type AnswerTo<Name extends Ask> =
  Extract<Answer, { ask: Name }> extends { answer: infer Value } ? Value : undefined;

export type ToWorker = { module: WebAssembly.Module } | { request: Request; bytes: Bytes };

/** `json` is an `Outcome`. Replies come in the order of their requests. After a crash there are no more. */
export type FromWorker = { json: string; bytes: Bytes } | { crash: "stack" | "other" };
