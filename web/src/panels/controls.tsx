// The table's controls: the usual ones in plain sight, and every other under its heading.

import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { editorCompiler } from "../compiler";
import type { Control, Table, View } from "../protocol";
import { attempt, lastSound, view } from "../state";
import { Select, Switch } from "../widgets";

/** A range with more values than this is typed in. */
const LONGEST_SLIDER = 1000;
/** With more controls than this, they can be searched. */
const MOST_UNSEARCHED = 20;

const chosen = (key: string): string | undefined =>
  Object.hasOwn(view.value.settings, key) ? view.value.settings[key] : undefined;

function choose(choices: View["settings"]): void {
  view.value = { ...view.value, settings: { ...view.value.settings, ...choices } };
}

/** Other switches follow, where nothing could occur without that. */
function flip(choices: View["settings"]): void {
  choose(choices);
  const [now, asked] = [lastSound.value, view.value];
  if (!now) return;
  attempt(async () => {
    const followers = await editorCompiler.ask(now, "followers", { view: asked, keys: Object.keys(choices) });
    if (view.value === asked && Object.keys(followers).length > 0) choose(followers);
  });
}

/** Whether it is a list that only repeats what some switches set. */
function isRepeat(control: Control, among: Control[]): boolean {
  if (control.widget !== "choice") return false;
  const { key, options, start } = control;
  const switched = among.flatMap((other) => (other.widget === "switch" && other.key === key ? other.on[key] : []));
  return switched.length > 0 && options.every(({ name }) => name === start || switched.includes(name));
}

/** Those that are folded away. One that has an earlier one's title gets its heading too. */
function folded(controls: Control[]): Control[] {
  const titles = new Set(controls.filter(({ heading }) => heading === "").map(({ title }) => title));
  return controls
    .filter((control) => control.heading !== "" && !isRepeat(control, controls))
    .map((control) => {
      const { title, heading } = control;
      if (titles.has(title)) return { ...control, title: `${title} (${heading.toLowerCase()})` };
      titles.add(title);
      return control;
    });
}

function Field({ control }: { control: Control }): JSX.Element {
  const { title, tip } = control;
  if (control.widget === "switch") {
    const isOn = (chosen(control.key) ?? control.start) === control.on[control.key];
    return <Switch label={title} tip={tip} isOn={isOn} onFlip={(on) => flip(on ? control.on : control.off)} />;
  }
  if (control.widget === "choice") {
    const value = control.options.find(({ name }) => name === chosen(control.key))?.name ?? control.start;
    return (
      <Select
        label={title}
        tip={tip}
        value={value}
        options={control.options}
        onPick={(name) => choose({ [control.key]: name })}
      />
    );
  }
  const { key, low, high, start } = control;
  const wanted = Number(chosen(key));
  const value = Number.isInteger(wanted) && low <= wanted && wanted <= high ? wanted : start;
  const set = ({ currentTarget: field }: { currentTarget: HTMLInputElement }): void => {
    if (field.value !== "" && field.validity.valid) choose({ [key]: String(field.valueAsNumber) });
  };
  return (
    <label title={tip}>
      <span>{title}</span>
      {high - low > LONGEST_SLIDER ? (
        <input type="number" aria-label={title} min={low} max={high} value={value} onChange={set} />
      ) : (
        <>
          <input type="range" aria-label={title} min={low} max={high} value={value} onInput={set} />
          <span class="reading">{value}</span>
        </>
      )}
    </label>
  );
}

const Fields = ({ controls }: { controls: Control[] }): JSX.Element => (
  <>
    {controls.map((control) => (
      <Field key={control.title} control={control} />
    ))}
  </>
);

function More({ controls }: { controls: Control[] }): JSX.Element {
  const search = useSignal("");
  const found = controls.filter(({ title, heading }) =>
    `${heading} ${title}`.toLowerCase().includes(search.value.toLowerCase()),
  );
  return (
    <div class="more">
      {controls.length > MOST_UNSEARCHED && (
        <input
          type="search"
          aria-label="Find a control"
          placeholder="Find a control"
          onInput={(event) => (search.value = event.currentTarget.value)}
        />
      )}
      {[...new Set(found.map(({ heading }) => heading))].map((heading) => (
        <fieldset key={heading} class="fields">
          <legend>{heading}</legend>
          <Fields controls={found.filter((control) => control.heading === heading)} />
        </fieldset>
      ))}
    </div>
  );
}

export function Controls({ table }: { table: Table }): JSX.Element {
  const isOpen = useSignal(false);
  const others = folded(table.controls);
  const rules = [...(table.hasChart ? [{ name: "", title: "The chart" }] : []), ...table.rules];
  return (
    <div class="controls" role="group" aria-label="Controls">
      <div class="fields">
        <Fields controls={table.controls.filter(({ heading }) => heading === "")} />
      </div>
      <div class="fields layout">
        <Select
          label="Show"
          value={table.rule ?? ""}
          options={rules}
          groups={{ Jobs: table.jobs }}
          onPick={(rule) => (view.value = { ...view.value, rule: rule || null })}
        />
        {table.rowsBy !== null && (
          <Select
            label="Rows"
            value={table.rowsBy}
            options={table.rowInputs}
            onPick={(rows) => (view.value = { ...view.value, rows })}
          />
        )}
        {others.length > 0 && (
          <button class="link" aria-expanded={isOpen.value} onClick={() => (isOpen.value = !isOpen.value)}>
            {isOpen.value ? "Fewer controls" : `More controls (${others.length})`}
          </button>
        )}
        {Object.keys(view.value.settings).length > 0 && (
          <button class="link" onClick={() => (view.value = { ...view.value, settings: {} })}>
            Reset
          </button>
        )}
      </div>
      {isOpen.value && <More controls={others} />}
    </div>
  );
}
