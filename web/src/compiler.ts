// The compiler in a worker, which is kept in step with the work that it is asked about.

import type { Bytes, FromWorker, Protocol, Summary, ToWorker } from "./protocol";
import { type Work, subjectOf } from "./work";

const CRASHES = {
  stack: "This is nested too deeply for a browser to work out. The yieldc command has more room.",
  other: "The compiler stopped: it ran out of memory, or met a fault of its own. Your work is safe.",
  unloaded: "The compiler could not be loaded. Reload the page to try again.",
};

interface Reply<Answer> {
  answer: Answer;
  bytes: Bytes;
}

type AnyAnswer = Protocol[keyof Protocol]["answer"];

interface Waiting {
  resolve(reply: Reply<AnyAnswer>): void;
  reject(error: Error): void;
}

const module: Promise<WebAssembly.Module> = fetch("yieldc.wasm")
  .then((response) => response.arrayBuffer())
  .then((bytes) => WebAssembly.compile(bytes));

/** One worker's life. */
class Connection {
  private readonly worker = new Worker("worker.js");
  private readonly started = module.then((module) => this.worker.postMessage({ module } satisfies ToWorker));
  readonly waiting: Waiting[] = [];
  isClosed = false;
  /** The work whose files it holds. */
  held?: Work;

  constructor() {
    this.worker.onmessage = ({ data }: MessageEvent<FromWorker>) => this.receive(data);
    this.worker.onerror = () => this.close(CRASHES.unloaded);
  }

  private receive(data: FromWorker): void {
    if ("crash" in data) return this.close(CRASHES[data.crash]);
    const result = JSON.parse(data.json) as { Ok: AnyAnswer } | { Err: string };
    const waiting = this.waiting.shift();
    if ("Ok" in result) waiting?.resolve({ answer: result.Ok, bytes: data.bytes });
    else waiting?.reject(new Error(result.Err));
  }

  send<Ask extends keyof Protocol>(
    ask: Ask,
    question: Protocol[Ask]["question"],
    bytes: Bytes = new Uint8Array(),
  ): Promise<Reply<Protocol[Ask]["answer"]>> {
    const message: ToWorker = { json: JSON.stringify({ ask, ...question }), bytes };
    this.started.then(
      () => this.worker.postMessage(message),
      () => this.close(CRASHES.unloaded),
    );
    return new Promise((resolve, reject) => this.waiting.push({ resolve, reject }));
  }

  /** Whatever stops these also stops the question that follows them, which reports it. */
  hold(work: Work): void {
    const sent = [];
    if (
      this.held?.files !== work.files ||
      this.held.supplied !== work.supplied ||
      [...this.held.edits.keys()].some((path) => !work.edits.has(path))
    ) {
      this.held = undefined;
      sent.push(this.send("clear", {}));
      for (const [path, bytes] of [...work.supplied, ...work.files]) sent.push(this.send("add", { path }, bytes));
    }
    for (const [path, text] of work.edits) {
      if (this.held?.edits.get(path) !== text) sent.push(this.send("edit", { path, text }));
    }
    if (!this.held || JSON.stringify(subjectOf(this.held)) !== JSON.stringify(subjectOf(work))) {
      sent.push(this.send("choose", { subject: subjectOf(work) }));
    }
    void Promise.allSettled(sent);
    this.held = work;
  }

  close(reason: string): void {
    this.isClosed = true;
    this.worker.terminate();
    for (const waiting of this.waiting.splice(0)) waiting.reject(new Error(reason));
  }
}

export class Compiler {
  private connection?: Connection;

  /** For a question that takes or gives a file. */
  exchange<Ask extends keyof Protocol>(
    work: Work | null,
    ask: Ask,
    question: Protocol[Ask]["question"],
    bytes?: Bytes,
  ): Promise<Reply<Protocol[Ask]["answer"]>> {
    if (!this.connection || this.connection.isClosed) this.connection = new Connection();
    if (work) this.connection.hold(work);
    return this.connection.send(ask, question, bytes);
  }

  async ask<Ask extends keyof Protocol>(
    work: Work | null,
    ask: Ask,
    question: Protocol[Ask]["question"],
  ): Promise<Protocol[Ask]["answer"]> {
    return (await this.exchange(work, ask, question)).answer;
  }

  /** A proof can't be reached while it runs, so its worker is ended. */
  interrupt(): void {
    if (this.connection?.waiting.length) this.connection.close("It was stopped.");
  }
}

/** Answers while one types. It is never asked for a proof. */
export const quick = new Compiler();
/** Opens and saves files. */
export const clerk = new Compiler();

/** What is found without proofs. A game's file that is not there is lacking too, even if the rest can be run. */
export async function summarise(compiler: Compiler, work: Work): Promise<Summary> {
  const summary = await compiler.ask(work, "findings", {});
  const missing = summary.findings.find(({ code, severity }) => code === "game_file" && severity === "error");
  return { ...summary, lack: summary.lack ?? (missing ? { message: missing.message, path: null } : null) };
}
