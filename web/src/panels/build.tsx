// Builds the game's own files, and gives them as a zip archive.

import { computed, signal } from "@preact/signals";
import type { JSX } from "preact";
import { Compiler, fileCompiler } from "../compiler";
import { stem, topOf, tops } from "../files";
import { follow } from "../follow";
import { startMod } from "../opening";
import type { Built, Named } from "../protocol";
import { rename } from "../renaming";
import { download, incompleteNote } from "../saving";
import { attempt, sound, summary, tab, work, topic } from "../state";
import { Prose, Select, Switch, quoted } from "../widgets";
import { Findings } from "./findings";
import { Waiting } from "./heatmap";
import { named } from "./source";
import { Supply } from "./supply";

const builder = new Compiler();
const wantedTarget = signal<string>();
const approximate = signal(false);

/** What it can be built onto. The empty name stands for the game's files that it extends. */
const targets = computed<Named[]>(() => {
  const found = summary.last.value;
  if (!found) return [];
  const { suppliedRulesets, rulesets, root } = found.of;
  const own = found.game !== null && found.isSource ? [{ name: "", title: `Its base (${found.game})` }] : [];
  const others = [...suppliedRulesets, ...rulesets].filter(({ path, game }) => game !== null && path !== root);
  return found.isSource ? [...own, ...others.map(named)] : [];
});

const target = computed(
  () => (targets.value.find(({ name }) => name === wantedTarget.value) ?? targets.value[0])?.name,
);

const built = follow(
  () => {
    const [now, onto] = [tab.value === "Build" ? sound.value : undefined, target.value];
    if (!now || onto === undefined) return undefined;
    const question = { onto: onto || null, approximate: approximate.value, own: tops(now.files) };
    return () => builder.exchange(now, "build", question);
  },
  { topic, interrupts: builder },
);

/** What the proof does not speak for. */
function caveats({ copied, bases, unused }: Built): string[] {
  const incomplete = work.value.incomplete.filter((top) => copied.some((path) => topOf(path) === top));
  const notes = [
    bases.length > 0 &&
      `It is built on your own copy of ${quoted(bases.map(({ path }) => path))}, so the zip also holds ${quoted(bases.map(({ name }) => name))}, edits and all. Install that too, unless the game has the same.`,
    unused.length > 0 && `Your edits to ${quoted(unused)} are not in it, since it is built onto other files.`,
    incomplete.length > 0 &&
      `${incompleteNote(incomplete)} Then the build lacks them too. To have them, supply the folder again.`,
  ];
  return notes.filter((note) => note !== false);
}

function Outcome(): JSX.Element {
  const reply = summary.fresh.value?.of === work.value ? built.fresh.value : undefined;
  if (!reply) return <Waiting error={built.error.value} doing="Building, and proving the result…" />;
  const { game, folder, isIdentical, isPlayable, obstacles, report } = reply.answer;
  if (folder === null) {
    return (
      <>
        <p class="error">
          {game} can't play this exactly as it is written.{" "}
          {isPlayable && "“Build the nearest thing” would build the rest."}
        </p>
        <Findings findings={obstacles} />
      </>
    );
  }
  return (
    <>
      <p class={isIdentical ? "fine" : "warning"}>
        {isIdentical ? "Built, and proved identical to your mod" : "Built, but it differs from your mod"}
      </p>
      {caveats(reply.answer).map((note) => (
        <p class="warning caveat">
          <Prose text={note} />
        </p>
      ))}
      <p>
        <button class="main" onClick={() => download(`${folder}.zip`, reply.bytes)}>
          Download {folder}.zip
        </button>{" "}
        <button class="link" onClick={() => attempt(rename)}>
          Give it another name
        </button>
      </p>
      <pre class="report">
        <Prose text={report} />
      </pre>
      <Findings findings={obstacles} />
    </>
  );
}

function GamesFiles(): JSX.Element {
  const found = summary.last.value;
  if (!found || (found.lacks.length > 0 && !found.isSound)) return <Waiting doing="Reading…" />;
  if (!found.isSource) {
    return (
      <>
        <p>These are already {found.game}'s own files. Save gives them back with your edits.</p>
        <p>
          <button onClick={startMod}>Start a mod of it</button>
        </p>
      </>
    );
  }
  const ask = (
    <Supply>
      <p>
        {target.value === undefined
          ? "A mod is built onto your copy of the game's files"
          : "To build onto other files, supply them"}
        : Colonization's <code>NAMES.TXT</code>, or a folder of FreeCol, Freeciv or Unciv rules.
      </p>
    </Supply>
  );
  if (target.value === undefined) return ask;
  return (
    <>
      <div class="controls fields">
        <Select
          label="Build onto"
          value={target.value}
          options={targets.value}
          onPick={(name) => (wantedTarget.value = name)}
        />
        <Switch
          label="Build the nearest thing"
          tip="Build even what the game can't express exactly"
          isOn={approximate.value}
          onFlip={(isOn) => (approximate.value = isOn)}
        />
      </div>
      <div class="outcome">
        <Outcome />
      </div>
      {ask}
    </>
  );
}

export function Build(): JSX.Element {
  const savePage = async (): Promise<void> =>
    download(`${stem(work.value.title)}.html`, (await fileCompiler.exchange(work.value, "page", {})).bytes);
  return (
    <div class="page">
      <h2>Files that the game loads</h2>
      <GamesFiles />
      <h2>A page for players</h2>
      <p>One HTML file with the terrain chart, the changes, and the rules in words.</p>
      <p>
        <button disabled={!sound.value} onClick={() => attempt(savePage)}>
          Download the page
        </button>
      </p>
    </div>
  );
}
