// The left half: the choice of file, the editor, and the findings.

import type { JSX } from "preact";
import { Divider } from "../divider";
import { editor, openFile, openPath, ownPath, tidy } from "../editor/editor";
import { isYield } from "../editor/languages";
import { BUILTINS } from "../examples";
import { baseName, isRead } from "../files";
import { startMod } from "../opening";
import type { Found, Named } from "../protocol";
import { recodingNote } from "../saving";
import { areFindingsCurrent, attempt, change, checked, findings, summary, work } from "../state";
import { removeSupplied } from "../supplying";
import { Prose, Select, counted, sentence } from "../widgets";
import { Findings } from "./findings";

export const named = ({ path, game }: Found): Named => ({
  name: path,
  title: game === null ? path : `${path} (${game})`,
});

export function StackedOn(): JSX.Element {
  const { rulesets, suppliedRulesets, root, onto } = work.value;
  const others = [...suppliedRulesets, ...rulesets].filter(({ path }) => path !== root).map(named);
  const isGames = rulesets.some(({ path, game }) => path === root && game !== null);
  const options = [{ name: "", title: "Its own base" }, ...others, ...(isGames ? [] : BUILTINS)];
  if (options.length === 1) return <></>;
  return (
    <Select
      label="Stack it on"
      value={onto ?? ""}
      options={options}
      onPick={(name) => change({ ...work.value, onto: name || null })}
    />
  );
}

function Subject(): JSX.Element {
  const { rulesets, supplied, root, onto } = work.value;
  if (rulesets.length < 2 && supplied.size === 0 && onto === null) return <></>;
  const check = (path: string): void => {
    change({ ...work.value, root: path, title: baseName(path), onto: null });
    openPath.value = undefined;
  };
  return (
    <div class="bar fields">
      {rulesets.length > 1 && <Select label="Check" value={root} options={rulesets.map(named)} onPick={check} />}
      <StackedOn />
      {supplied.size > 0 && (
        <button class="link" onClick={removeSupplied}>
          Remove the game's files
        </button>
      )}
    </div>
  );
}

function FileBar(): JSX.Element {
  const [{ files }, path, own] = [work.value, openPath.value, ownPath.value];
  const sources = summary.last.value?.sources ?? [];
  const texts = [...files.keys()].filter(isRead);
  const groups = {
    Yours: sources.filter((source) => files.has(source)),
    "Only to read": [...new Set([...sources, path ?? []].flat())].filter((source) => !files.has(source)),
    "Your other files": texts.filter((file) => !sources.includes(file)).sort(),
  };
  // An empty file is not among the sources, and a mistake may have stopped the reading early.
  const isUnchecked = summary.last.value?.isSound && !sources.includes(path ?? "") && editor.state.doc.length > 0;
  const isOwn = path !== undefined && files.has(path);
  return (
    <div class="bar">
      <select
        class="file"
        aria-label="File"
        onChange={({ currentTarget: { value } }) => attempt(() => openFile(value))}
      >
        {Object.entries(groups).map(
          ([label, paths]) =>
            paths.length > 0 && (
              <optgroup key={label} label={label}>
                {paths.map((one) => (
                  <option key={one} value={one} selected={one === path}>
                    {one}
                  </option>
                ))}
              </optgroup>
            ),
        )}
        {texts.length < files.size && (
          <option disabled>{counted(files.size - texts.length, "more file")}, such as pictures, only to save</option>
        )}
      </select>
      {isOwn && isUnchecked && <span class="aside">This file is not checked</span>}
      {!isOwn && path !== undefined && <span class="aside">Only to read</span>}
      {!isOwn && own !== undefined && <button onClick={() => attempt(() => openFile(own))}>← {baseName(own)}</button>}
      {isOwn && isYield(path) && <button onClick={() => attempt(tidy)}>Tidy</button>}
      {isOwn && summary.last.value?.isSource === false && <button onClick={startMod}>Start a mod of it</button>}
    </div>
  );
}

function verdict(): { tone: string; text: string } {
  const failure = summary.error.value ?? checked.error.value;
  if (failure !== undefined) return { tone: "error", text: sentence(failure) };
  if (!summary.last.value) return { tone: "busy", text: "Reading…" };
  const count = (severity: string): number => findings.value.filter((finding) => finding.severity === severity).length;
  const [errors, warnings] = [count("error"), count("warning")];
  const parts = [errors > 0 && counted(errors, "error"), warnings > 0 && counted(warnings, "warning")];
  const proved = areFindingsCurrent.value ? checked.fresh.value : undefined;
  const said = (): string => parts.filter(Boolean).join(" · ");
  if (errors > 0) return { tone: "error", text: said() };
  if (!proved) return { tone: "busy", text: [said(), "Proving…"].filter(Boolean).join(" · ") };
  parts.push(warnings === 0 && "No mistakes found");
  parts.push(
    proved.tests > 0 && `${counted(proved.tests, "test")} passed`,
    proved.claims > 0 && `${counted(proved.claims, "claim")} proved`,
  );
  return { tone: warnings > 0 ? "warning" : "fine", text: said() };
}

const mount = (holder: HTMLElement | null): void => holder?.append(editor.dom);

export function Source(): JSX.Element {
  const { tone, text } = verdict();
  const { coverage, recoded = [] } = summary.last.value ?? {};
  return (
    <section class="source" aria-label="Source">
      <Subject />
      <FileBar />
      <div class="editor" ref={mount} />
      <Divider pane="findings" />
      <div class="verdict">
        <p role="status" class={tone}>
          <Prose text={text} />
        </p>
        {recoded.map((file) => (
          <p class="warning recoded">
            <Prose text={recodingNote(file)} />
          </p>
        ))}
        {summary.error.value === undefined && <Findings findings={findings.value} />}
        {coverage && <p class="aside">{coverage}</p>}
      </div>
    </section>
  );
}
