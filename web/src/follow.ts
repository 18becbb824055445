// An answer that is asked for again whenever what it depends on changes.

import { type ReadonlySignal, batch, computed, effect, signal } from "@preact/signals";
import type { Compiler } from "./compiler";

export interface Followed<Answer> {
  /** The last good answer on this topic, which may be older than the question. */
  last: ReadonlySignal<Answer | undefined>;
  /** The answer to the question as it stands. */
  fresh: ReadonlySignal<Answer | undefined>;
  error: ReadonlySignal<string | undefined>;
  isBusy: ReadonlySignal<boolean>;
}

interface Options {
  /** Answers on another topic are forgotten. */
  topic: ReadonlySignal<string>;
  /** For long questions: it is interrupted as soon as its answer is not wanted. */
  interrupts?: Compiler;
}

/** Typing that goes on would only interrupt a long question that was started sooner. */
const PAUSE = 250;

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

/** `prepare` reads signals, and gives the question to ask, if there is one. */
export function follow<Answer>(
  prepare: () => (() => Promise<Answer>) | undefined,
  { topic, interrupts }: Options,
): Followed<Answer> {
  const kept = signal<{ topic: string; answer: Answer }>();
  const [fresh, error, isBusy] = [signal<Answer>(), signal<string>(), signal(false)];
  let running: Promise<unknown> = Promise.resolve();
  effect(() => {
    const [ask, asked] = [prepare(), topic.value];
    [fresh.value, error.value, isBusy.value] = [undefined, undefined, ask !== undefined];
    if (!ask) return;
    let isWanted = true;
    const run = async (): Promise<void> => {
      if (!isWanted) return;
      const [outcome] = await Promise.allSettled([ask()]);
      if (!isWanted) return;
      batch(() => {
        isBusy.value = false;
        if (outcome.status === "rejected") error.value = messageOf(outcome.reason);
        else [kept.value, fresh.value] = [{ topic: asked, answer: outcome.value }, outcome.value];
      });
    };
    // One at a time, so that questions never pile up behind a slow one.
    const timer = setTimeout(() => void (running = running.then(run)), interrupts ? PAUSE : 0);
    return () => {
      isWanted = false;
      clearTimeout(timer);
      interrupts?.interrupt();
    };
  });
  return {
    last: computed(() => (kept.value?.topic === topic.value ? kept.value.answer : undefined)),
    fresh,
    error,
    isBusy,
  };
}
