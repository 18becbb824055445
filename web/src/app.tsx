// The page's frame: its menu, its two halves, and what may be dropped on it.

import { signal } from "@preact/signals";
import type { JSX } from "preact";
import { TABS, type Tab } from "./choices";
import { Divider } from "./divider";
import { open } from "./opening";
import { Build } from "./panels/build";
import { Changes } from "./panels/changes";
import { Compare } from "./panels/compare";
import { HeatMap } from "./panels/heatmap";
import { MapPanel, isMap, openMap } from "./panels/map";
import { Menu, NewMenu } from "./panels/menu";
import { Source } from "./panels/source";
import { Ask } from "./panels/supply";
import { type Picked, dropped } from "./reading";
import { rename } from "./renaming";
import { save } from "./saving";
import { share } from "./sharing";
import { attempt, isBroken, notice, tab, table } from "./state";
import { unkept } from "./storage/keeping";
import { supply } from "./supplying";
import { Chooser, Prose, quoted, sentence } from "./widgets";

const PANELS: Record<Tab, () => JSX.Element> = { Table: HeatMap, Map: MapPanel, Changes, Compare, Build };

const openAny = (picked: Picked): Promise<void> => (isMap(picked) ? openMap : open)(picked);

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
    attempt(async () => (isBase ? supply : openAny)(await picked));
  },
  { capture: true },
);

addEventListener("keydown", (event) => {
  if (event.key !== "s" || !(event.ctrlKey || event.metaKey)) return;
  event.preventDefault();
  attempt(save);
});

/** It can't be closed, since it holds until the store takes the work. */
function Unkept(): JSX.Element {
  if (unkept.value.length === 0) return <></>;
  const titles = quoted(unkept.value.map(({ title }) => title));
  return (
    <div class="notice error unkept">
      <span>
        <Prose text={`This browser is not keeping ${titles}: its store is full or turned off.`} /> Use Save before you
        close or reload this tab. Discarding other work under Examples may make room.
      </span>
    </div>
  );
}

function Notice(): JSX.Element {
  const shown = notice.value;
  return (
    <div role="alert">
      <Unkept />
      {shown && (
        <div class={shown.isError ? "notice error" : "notice"}>
          <span>
            <Prose text={sentence(shown.text)} />
          </span>
          {shown.link && (
            <input readOnly aria-label="Link" value={shown.link} onFocus={(event) => event.currentTarget.select()} />
          )}
          {shown.actions?.map(({ title, run }) => (
            <button key={title} onClick={() => attempt(async () => run())}>
              <Prose text={title} />
            </button>
          ))}
          <button class="close" onClick={() => (notice.value = undefined)}>
            Close
          </button>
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
      <Ask />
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
          <NewMenu />
          <Menu />
          <Chooser isFolder use={open}>
            Open folder
          </Chooser>
          <Chooser use={openAny}>Open file or zip</Chooser>
          <button onClick={() => attempt(rename)}>Rename</button>
          <button onClick={() => attempt(save)}>Save</button>
          <button onClick={() => attempt(share)}>Share link</button>
        </nav>
        <p class="aside">Drop a mod here. Nothing leaves your browser.</p>
      </header>
      <Notice />
      <main class={isDragging.value ? "dragging" : undefined}>
        <Source />
        <Divider pane="results" />
        <Results />
      </main>
    </>
  );
}
