// Asks for a game's own files, which the page does not hold.

import type { ComponentChildren, JSX } from "preact";
import { supply } from "../opening";
import type { Lack } from "../protocol";
import { Chooser, Prose, sentence } from "../widgets";
import { StackedOn } from "./source";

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
    </div>
  );
}

export function Ask({ lack }: { lack: Lack }): JSX.Element {
  return (
    <Supply more={lack.path === null && <StackedOn />}>
      <h2>This needs files that it didn't come with</h2>
      <p>
        <Prose text={sentence(lack.message)} />.
      </p>
      <p>Supply the rules that it builds on, or the game's whole data folder.</p>
    </Supply>
  );
}
