// The menus of new work, of examples and of the user's own work.

import type { JSX } from "preact";
import { go } from "../editor/editor";
import { BUILTINS, EXAMPLES, FIRST_EXAMPLE, workOfExample } from "../examples";
import { attempt, begin, work } from "../state";
import { forgetBase, remembered } from "../storage/bases";
import { type Earlier, discard, earlier, resume } from "../storage/keeping";
import { isWorthKeeping, workOfText } from "../work";

const pick = (action: () => Promise<void> | void) => (): void => {
  document.querySelector<HTMLElement>(".menu:popover-open")?.hidePopover();
  attempt(async () => action());
};

async function askToDiscard({ id, title }: Pick<Earlier, "id" | "title">): Promise<void> {
  if (!confirm(`Discard ${title}, with your edits to it?`)) return;
  if (id === work.value.id) begin(workOfExample(FIRST_EXAMPLE));
  await discard(id);
}

const when = (time: number | null): string =>
  time === null
    ? "Only in this tab"
    : new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });

function YourWork(): JSX.Element {
  const isOpenKept = isWorthKeeping(work.value);
  if (earlier.value.length === 0 && !isOpenKept) return <></>;
  return (
    <section>
      <h2>Your work</h2>
      {earlier.value.map((kept) => (
        <div key={kept.id} class="kept">
          <button onClick={pick(() => resume(kept.id))}>
            {kept.title} <small>{when(kept.keptAt)}</small>
          </button>
          <button aria-label={`Discard ${kept.title}`} title="Discard" onClick={pick(() => askToDiscard(kept))}>
            ×
          </button>
        </div>
      ))}
      {isOpenKept && <button onClick={pick(() => askToDiscard(work.value))}>Discard what is open…</button>}
    </section>
  );
}

function YourBases(): JSX.Element {
  if (remembered.value.length === 0) return <></>;
  return (
    <section>
      <h2>Bases that you supplied</h2>
      {remembered.value.map((base) => (
        <div key={base.key} class="kept">
          <p>
            {base.title} <small>{when(base.keptAt)}</small>
          </p>
          <button aria-label={`Forget ${base.title}`} title="Forget" onClick={() => attempt(() => forgetBase(base))}>
            ×
          </button>
        </div>
      ))}
    </section>
  );
}

export function Menu(): JSX.Element {
  return (
    <>
      <button popovertarget="examples">Examples ▾</button>
      <div id="examples" class="menu" popover="auto">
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
        <YourWork />
        <YourBases />
        <p class="aside">
          To work on a game's real rules, open its folder. What you have edited, or opened from a link, stays in this
          menu.
        </p>
      </div>
    </>
  );
}

function startBlank(path: string, text: string): void {
  begin(workOfText(path, text));
  go({ path, line: 1, from: text.length, to: text.length, hasText: true });
}

export function NewMenu(): JSX.Element {
  return (
    <>
      <button popovertarget="new">New ▾</button>
      <div id="new" class="menu" popover="auto">
        <section>
          {BUILTINS.map(({ name, title }) => (
            <button
              key={name}
              onClick={pick(() => startBlank("my-mod.yield", `extends ${name.replace("builtin:", "")}\n\n`))}
            >
              A mod of {title}
            </button>
          ))}
          <button onClick={pick(() => startBlank("my-rules.yield", ""))}>An empty file</button>
        </section>
        <p class="aside">For a mod of a game's own files, open their folder and choose “Start a mod of it”.</p>
      </div>
    </>
  );
}
