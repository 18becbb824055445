// Asks for a game's own files, which the page does not hold.

import type { ComponentChildren, JSX } from "preact";
import { attempt, lacks } from "../state";
import { filesOf, remembered } from "../storage/bases";
import { supply, supplyFiles } from "../supplying";
import { Chooser, Prose, sentence } from "../widgets";
import { StackedOn } from "./source";

const MOST_LISTED = 4;

/** What is dropped on it is supplied, and not opened. */
export function Supply({ children, more }: { children: ComponentChildren; more?: ComponentChildren }): JSX.Element {
  return (
    <div class="supply">
      {children}
      <div class="fields">
        <Chooser isFolder use={supply}>
          Choose the game's folder
        </Chooser>
        <Chooser use={supply}>Choose a file or zip</Chooser>
        <span class="aside">or drop it in this box</span>
        {more}
      </div>
      {remembered.value.length > 0 && (
        <div class="fields">
          <span class="aside">Supplied before:</span>
          {remembered.value.map((base) => (
            <button key={base.key} onClick={() => attempt(async () => supplyFiles(await filesOf(base)))}>
              {base.title}
            </button>
          ))}
        </div>
      )}
    </div>
  );
}

export function Ask(): JSX.Element {
  const messages = [...new Set(lacks.value.map(({ message }) => message))];
  if (messages.length === 0) return <></>;
  return (
    <Supply more={lacks.value.some(({ path }) => path === null) && <StackedOn />}>
      <h2>This needs files that it didn't come with</h2>
      {messages.slice(0, MOST_LISTED).map((message) => (
        <p key={message}>
          <Prose text={sentence(message)} />.
        </p>
      ))}
      <p>Supply the rules that it builds on, or the game's whole data folder.</p>
    </Supply>
  );
}
