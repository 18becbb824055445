// The compiler in a worker, which is kept in step with the work that it is asked about.

import { type Bytes, type Files, isRead, only } from "./files";
import type { AnswerTo, Ask, FromWorker, Question, ToWorker } from "./messages";
import type { Answer, Outcome, Request } from "./protocol";
import { type Work, forBuilding, subjectOf } from "./work";

const CRASHES = {
  stack: "This is nested too deeply for a browser to work out. The yieldc command has more room.",
  other: "The compiler stopped: it ran out of memory, or met a fault of its own.",
  unloaded: "The compiler could not be loaded. Reload the page to try again.",
};

/** The fault is not in what was asked. */
export class Stopped extends Error {}

interface Reply<Value> {
  answer: Value;
  bytes: Bytes;
}

interface Waiting {
  resolve(reply: Reply<Answer>): void;
  reject(error: Error): void;
}

async function fetched(name: string): Promise<ArrayBuffer> {
  const response = await fetch(name);
  if (!response.ok) throw new Error(response.statusText);
  return response.arrayBuffer();
}

/** Both are held from the start, so that a worker can be started with no network. */
const program: Promise<[script: string, module: WebAssembly.Module]> = Promise.all([
  fetched("worker.js").then((bytes) => URL.createObjectURL(new Blob([bytes], { type: "text/javascript" }))),
  fetched("yieldc.wasm").then((bytes) => WebAssembly.compile(bytes)),
]);
// It may fail before the first question, which then reports it.
program.catch(() => {});

const everyFile = (work: Work): Files => new Map([...work.supplied, ...work.files]);

/** Pictures and the like are large, so they are sent only for the questions that copy them. */
function neededFor(work: Work, request: Request): Files {
  if (request.ask === "build") return forBuilding(everyFile(work), [...work.suppliedRulesets, ...work.rulesets]);
  if (request.ask !== "pack") return new Map();
  const paths = new Set(request.entries.map(({ path }) => path));
  return only(work.files, (path) => paths.has(path));
}

/** One worker, until it crashes or is stopped. */
class Connection {
  private worker?: Worker;
  private readonly started = program.then(([script, module]) => this.start(script, module));
  readonly waiting: Waiting[] = [];
  isClosed = false;
  /** The work whose files it holds. */
  private held?: Work;
  private readonly paths = new Set<string>();

  private start(script: string, module: WebAssembly.Module): void {
    if (this.isClosed) return;
    this.worker = new Worker(script);
    this.worker.onmessage = ({ data }: MessageEvent<FromWorker>) => this.receive(data);
    this.worker.onerror = () => this.close(CRASHES.unloaded);
    this.worker.postMessage({ module } satisfies ToWorker);
  }

  private receive(data: FromWorker): void {
    if ("crash" in data) return this.close(CRASHES[data.crash]);
    const result = JSON.parse(data.json) as Outcome;
    const waiting = this.waiting.shift();
    if ("Ok" in result) waiting?.resolve({ answer: result.Ok, bytes: data.bytes });
    else waiting?.reject(new Error(result.Err));
  }

  async send<Name extends Ask>(
    ask: Name,
    question: Question<Name>,
    bytes: Bytes = new Uint8Array(),
  ): Promise<Reply<AnswerTo<Name>>> {
    const message: ToWorker = { request: { ask, ...question } as Request, bytes };
    this.started.then(
      () => this.worker?.postMessage(message),
      () => this.close(CRASHES.unloaded),
    );
    const reply = await new Promise<Reply<Answer>>((resolve, reject) => this.waiting.push({ resolve, reject }));
    // Neither rustc nor tsc can check that a request gets the answer of its own name.
    if (reply.answer.ask !== ask) throw new Stopped(CRASHES.other);
    return { ...reply, answer: ("answer" in reply.answer ? reply.answer.answer : undefined) as AnswerTo<Name> };
  }

  /** `more` is what the next question needs besides the files that are read. */
  hold(work: Work, more: Files): void {
    const sent: Promise<unknown>[] = [];
    const add = (files: Files): void => {
      for (const [path, bytes] of files) {
        if (!this.paths.has(path)) sent.push(this.send("add", { path }, bytes));
        this.paths.add(path);
      }
    };
    if (
      this.held?.files !== work.files ||
      this.held.supplied !== work.supplied ||
      [...this.held.edits.keys()].some((path) => !work.edits.has(path))
    ) {
      this.held = undefined;
      sent.push(this.send("clear", {}));
      this.paths.clear();
      add(only(everyFile(work), isRead));
    }
    add(more);
    for (const [path, text] of work.edits) {
      if (this.held?.edits.get(path) !== text) sent.push(this.send("edit", { path, text }));
    }
    if (!this.held || JSON.stringify(subjectOf(this.held)) !== JSON.stringify(subjectOf(work))) {
      sent.push(this.send("choose", { subject: subjectOf(work) }));
    }
    // If one of these fails, later answers would be about the wrong files.
    for (const one of sent) one.catch((error: Error) => this.close(error.message));
    this.held = work;
  }

  close(reason: string): void {
    this.isClosed = true;
    this.worker?.terminate();
    for (const waiting of this.waiting.splice(0)) waiting.reject(new Stopped(reason));
  }
}

export class Compiler {
  private connection?: Connection;

  /** For a question that takes or gives a file. */
  exchange<Name extends Ask>(
    work: Work | null,
    ask: Name,
    question: Question<Name>,
    bytes?: Bytes,
  ): Promise<Reply<AnswerTo<Name>>> {
    if (!this.connection || this.connection.isClosed) this.connection = new Connection();
    if (work) this.connection.hold(work, neededFor(work, { ask, ...question } as Request));
    return this.connection.send(ask, question, bytes);
  }

  async ask<Name extends Ask>(work: Work | null, ask: Name, question: Question<Name>): Promise<AnswerTo<Name>> {
    return (await this.exchange(work, ask, question)).answer;
  }

  /** A worker reads no message while it proves, so its worker is ended. */
  interrupt(): void {
    if (this.connection?.waiting.length) this.connection.close("It was stopped.");
  }
}

/** Answers while one types. It is never asked for a proof. */
export const editorCompiler = new Compiler();
/** Opens and saves files. */
export const fileCompiler = new Compiler();
