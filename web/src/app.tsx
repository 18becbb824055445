// The page's frame: its menu, its two halves, and what may be dropped on it.

import { signal } from "@preact/signals";
import type { JSX } from "preact";
import { EXAMPLES, FIRST_EXAMPLE, workOfExample } from "./examples";
import { open, supply } from "./opening";
import { Build } from "./panels/build";
import { Changes } from "./panels/changes";
import { Compare } from "./panels/compare";
import { HeatMap } from "./panels/heatmap";
import { Source } from "./panels/source";
import { Ask } from "./panels/supply";
import { dropped } from "./reading";
import { save } from "./saving";
import { share } from "./sharing";
import { type Tab, attempt, begin, isBroken, notice, summary, tab, table, work } from "./state";
import { discard, earlier, resume } from "./storage";
import { Chooser, Prose, sentence } from "./widgets";

const PANELS: Record<Tab, () => JSX.Element> = { Table: HeatMap, Changes, Compare, Build };
const TABS = Object.keys(PANELS) as Tab[];

const isDragging = signal(false);
const hasFiles = (event: DragEvent): boolean => event.dataTransfer?.types.includes("Files") ?? false;

addEventListener("dragover", (event) => {
  if (!hasFiles(event)) return;
  event.preventDefault();
  isDragging.value = true;
});
addEventListener("dragleave", (event) => {
  if (!event.relatedTarget) isDragging.value = false;
});
// It is caught on the way down, before the editor can paste the file's text.
addEventListener(
  "drop",
  (event) => {
    isDragging.value = false;
    if (!event.dataTransfer || !hasFiles(event)) return;
    event.preventDefault();
    event.stopPropagation();
    const isBase = event.target instanceof Element && event.target.closest(".supply") !== null;
    const picked = dropped(event.dataTransfer);
    attempt(async () => (isBase ? supply : open)(await picked));
  },
  { capture: true },
);

addEventListener("keydown", (event) => {
  if (event.key !== "s" || !(event.ctrlKey || event.metaKey)) return;
  event.preventDefault();
  attempt(save);
});

function Examples(): JSX.Element {
  const pick = (action: () => Promise<void> | void) => (): void => {
    document.getElementById("examples")?.hidePopover();
    attempt(async () => action());
  };
  const discardThis = async (): Promise<void> => {
    if (confirm(`Discard your edits to ${work.value.title}?`)) await discard(workOfExample(FIRST_EXAMPLE));
  };
  const when = (time: number): string =>
    new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
  const isEdited = work.value.edits.size > 0;
  return (
    <>
      <button popovertarget="examples">Examples ▾</button>
      <div id="examples" popover="auto">
        {[...new Set(EXAMPLES.map(({ game }) => game))].map((game) => (
          <section key={game}>
            <h2>{game}</h2>
            {EXAMPLES.filter((example) => example.game === game).map((example) => (
              <button key={example.name} onClick={pick(() => begin(workOfExample(example)))}>
                {example.title}
              </button>
            ))}
          </section>
        ))}
        {(earlier.value.length > 0 || isEdited) && (
          <section>
            <h2>Your work</h2>
            {earlier.value.map((kept) => (
              <button key={kept.id} onClick={pick(() => resume(kept.id))}>
                {kept.title} <small>{when(kept.keptAt)}</small>
              </button>
            ))}
            {isEdited && <button onClick={pick(discardThis)}>Discard what is open…</button>}
          </section>
        )}
        <p class="aside">To work on a game's real rules, open its folder. What you have edited stays in this menu.</p>
      </div>
    </>
  );
}

function Notice(): JSX.Element {
  const shown = notice.value;
  return (
    <div role="alert">
      {shown && (
        <div class={shown.isError ? "notice error" : "notice"}>
          <span>
            <Prose text={sentence(shown.text)} />
          </span>
          {shown.link && (
            <input readOnly aria-label="Link" value={shown.link} onFocus={(event) => event.currentTarget.select()} />
          )}
          <button onClick={() => (notice.value = undefined)}>Close</button>
        </div>
      )}
    </div>
  );
}

function Results(): JSX.Element {
  const Panel = PANELS[tab.value];
  const move = (event: KeyboardEvent): void => {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (step === undefined) return;
    tab.value = TABS.at((TABS.indexOf(tab.value) + step) % TABS.length) ?? "Table";
    document.getElementById(`tab-${tab.value}`)?.focus();
  };
  const lack = summary.last.value?.lack;
  return (
    <section class="results" aria-label="Results">
      <div class="bar">
        <div role="tablist" onKeyDown={move}>
          {TABS.map((name) => (
            <button
              key={name}
              id={`tab-${name}`}
              role="tab"
              aria-selected={tab.value === name}
              tabIndex={tab.value === name ? 0 : -1}
              onClick={() => (tab.value = name)}
            >
              {name}
            </button>
          ))}
        </div>
        {isBroken.value && table.last.value && <span class="stale">From before the mistake</span>}
      </div>
      {lack && <Ask lack={lack} />}
      <div role="tabpanel" aria-labelledby={`tab-${tab.value}`}>
        <Panel />
      </div>
    </section>
  );
}

export function App(): JSX.Element {
  return (
    <>
      <header>
        <h1>
          <img src="icon.svg" alt="" />
          yieldc <span>playground</span>
        </h1>
        <nav aria-label="Work">
          <Examples />
          <Chooser isFolder use={open}>
            Open folder
          </Chooser>
          <Chooser use={open}>Open file or zip</Chooser>
          <button onClick={() => attempt(save)}>Save</button>
          <button onClick={() => attempt(share)}>Share link</button>
        </nav>
        <p class="aside">Drop a mod's folder or zip here. Nothing leaves your browser.</p>
      </header>
      <Notice />
      <main class={isDragging.value ? "dragging" : undefined}>
        <Source />
        <Results />
      </main>
    </>
  );
}
