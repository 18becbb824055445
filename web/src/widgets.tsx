// Small parts that several panels use. Text only ever becomes text nodes.

import type { ComponentChildren, JSX } from "preact";
import { useRef } from "preact/hooks";
import type { Figure, Finding, Named } from "./protocol";
import { type Picked, chosen } from "./reading";
import { attempt } from "./state";

/** Where all figures are small, bonuses soon double them, so the shades leave room for that. */
const SMALLEST_SCALE = 4;
const SHADES = 6;

export const sentence = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

export const counted = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? "" : "s"}`;

export const quoted = (names: string[]): string => new Intl.ListFormat("en").format(names.map((name) => `\`${name}\``));

/** The compiler quotes names between backticks. */
export function Prose({ text }: { text: string }): JSX.Element {
  return <>{text.split("`").map((part, index) => (index % 2 === 1 ? <code>{part}</code> : part))}</>;
}

export function Advice({ finding }: { finding: Finding }): JSX.Element {
  return (
    <>
      {[finding.label, ...finding.notes].map(
        (note) =>
          note && (
            <p class="note">
              <Prose text={sentence(note)} />
            </p>
          ),
      )}
      {finding.help && (
        <p class="help">
          <b>Help:</b> <Prose text={finding.help} />
        </p>
      )}
    </>
  );
}

interface SelectProps {
  label: string;
  value: string;
  options: Named[];
  /** Further options, by their headings. */
  groups?: Record<string, Named[]>;
  tip?: string;
  onPick: (name: string) => void;
}

export function Select({ label, value, options, groups = {}, tip, onPick }: SelectProps): JSX.Element {
  const option = ({ name, title }: Named): JSX.Element => (
    <option key={name} value={name} selected={name === value}>
      {title}
    </option>
  );
  return (
    <label title={tip}>
      <span>{label}</span>
      <select aria-label={label} onChange={(event) => onPick(event.currentTarget.value)}>
        {options.map(option)}
        {Object.entries(groups).map(
          ([heading, some]) =>
            some.length > 0 && (
              <optgroup key={heading} label={heading}>
                {some.map(option)}
              </optgroup>
            ),
        )}
      </select>
    </label>
  );
}

export function Switch({
  label,
  isOn,
  tip,
  onFlip,
}: {
  label: string;
  isOn: boolean;
  tip?: string;
  onFlip: (isOn: boolean) => void;
}): JSX.Element {
  return (
    <label class="switch" title={tip}>
      <input type="checkbox" checked={isOn} onChange={(event) => onFlip(event.currentTarget.checked)} />
      {label}
    </label>
  );
}

export function Chooser({
  isFolder,
  use,
  children,
}: {
  isFolder?: boolean;
  use: (picked: Picked) => Promise<unknown>;
  children: ComponentChildren;
}): JSX.Element {
  const input = useRef<HTMLInputElement>(null);
  const take = ({ currentTarget: field }: { currentTarget: HTMLInputElement }): void => {
    const picked = field.files?.length ? chosen(field.files) : undefined;
    // Choosing the same thing again must count as a change.
    field.value = "";
    if (picked) attempt(() => use(picked));
  };
  const choose = (): void => {
    if (input.current) Object.assign(input.current, { webkitdirectory: isFolder === true }).click();
  };
  return (
    <>
      <button onClick={choose}>{children}</button>
      <input ref={input} type="file" multiple hidden onChange={take} />
    </>
  );
}

export const scaleOf = (cells: Figure[]): number =>
  cells.reduce((most, cell) => Math.max(most, cell.size ?? 0), SMALLEST_SCALE);

/** The class that colours a cell. Without a scale it is not shaded. */
export function toneOf({ size, reason }: Figure, scale?: number): string {
  if (reason !== null || size === 0) return "blank";
  if (size === null) return "";
  if (size < 0) return "loss";
  return scale === undefined ? "" : `h${Math.ceil((size / scale) * SHADES)}`;
}

export const textOf = (cell: Figure): string => (cell.reason === null ? cell.text : "n/a");
