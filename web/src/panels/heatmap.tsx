// The table of figures. It is one stop for Tab, and the arrow keys move within it.

import { signal } from "@preact/signals";
import type { JSX } from "preact";
import { Divider } from "../divider";
import type { Figure, TableRow, Table } from "../protocol";
import { isBroken, lacks, picked, selected, summary, table, topic, view } from "../state";
import { Prose, scaleOf, sentence, toneOf } from "../widgets";
import { Controls } from "./controls";
import { Missing, Reasons, reasonsOf } from "./reasons";
import { Scroller } from "./scroller";
import { Stages } from "./stages";

const MOST_NAMED = 3;

const MOVES: Record<string, [rows: number, columns: number]> = {
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
};

function move(event: KeyboardEvent): void {
  const step = MOVES[event.key];
  const cell = event.target instanceof Element ? event.target.closest("td") : null;
  const row = cell?.closest("tr");
  if (!step || !cell || !row) return;
  event.preventDefault();
  const cells = row.closest("table")?.rows[row.rowIndex + step[0]]?.cells;
  const next = cells?.[Math.min(cell.cellIndex + step[1], cells.length - 1)]?.querySelector("button");
  next?.focus();
  next?.click();
}

function FigureCell({
  cell,
  row,
  column,
  scale,
  reasons,
}: {
  cell: Figure;
  row: TableRow;
  column: Table["columns"][number];
  scale: number;
  reasons: string[];
}): JSX.Element {
  const isSelected = selected.value?.row === row.name && selected.value.column === column.name;
  const was = cell.was === null ? "" : `, was ${cell.was}`;
  return (
    <td
      role="gridcell"
      aria-selected={isSelected}
      class={`${toneOf(cell, column.isShaded ? scale : undefined)} ${cell.was === null ? "" : "changed"}`}
    >
      <button
        tabIndex={isSelected ? 0 : -1}
        title={cell.reason ?? undefined}
        aria-label={`${row.title}, ${column.title}: ${cell.reason ?? cell.text}${was}`}
        onClick={() => (picked.value = { row: row.name, column: column.name })}
      >
        {cell.was !== null && <s>{cell.was}</s>}
        {cell.reason === null ? cell.text : <Missing reason={cell.reason} among={reasons} />}
      </button>
    </td>
  );
}

/** Such a row says why in place of its cells. */
const isRuledOut = ({ cells }: TableRow): boolean =>
  cells.every(({ reason, was }) => reason !== null && reason === cells[0]?.reason && was === null);

function Line({
  row,
  shown,
  scale,
  reasons,
}: {
  row: TableRow;
  shown: Table;
  scale: number;
  reasons: string[];
}): JSX.Element {
  const isSelected = selected.value?.row === row.name;
  return (
    <tr>
      <th scope="row">
        {row.title} {row.isNew && <mark>new</mark>} {row.given && <small>{row.given}</small>}
      </th>
      {isRuledOut(row) ? (
        <td role="gridcell" aria-selected={isSelected} class="blank reason" colSpan={row.cells.length}>
          <button
            tabIndex={isSelected ? 0 : -1}
            onClick={() => (picked.value = { row: row.name, column: shown.columns[0]?.name ?? "" })}
          >
            {row.cells[0]?.reason}
          </button>
        </td>
      ) : (
        shown.columns.map(
          (column, index) =>
            row.cells[index] && (
              <FigureCell
                key={column.name}
                cell={row.cells[index]}
                row={row}
                column={column}
                scale={scale}
                reasons={reasons}
              />
            ),
        )
      )}
    </tr>
  );
}

const showsZeros = signal(false);

/** The columns that have had a figure. They stay, so that one which falls to zero is seen to. */
const seen = new Set<string>();

/** The table without its columns of zeros, if it has several. */
function withoutZeros(whole: Table): Table {
  const keyOf = (name: string): string => `${topic.value} ${name}`;
  const isWorthShowing = (cell?: Figure): boolean => cell?.was !== null || (cell.reason === null && cell.size !== 0);
  // A job that can be done nowhere says why in its second column.
  const leastKept = whole.jobs.some(({ name }) => name === whole.rule) ? 2 : 0;
  whole.columns.forEach(({ name, isNew }, index) => {
    if (
      isNew ||
      index < leastKept ||
      name === selected.value?.column ||
      whole.rows.some(({ cells }) => isWorthShowing(cells[index]))
    )
      seen.add(keyOf(name));
  });
  const isKept = whole.columns.map(({ name }) => seen.has(keyOf(name)));
  if (showsZeros.value || isKept.filter((kept) => !kept).length < 2) return whole;
  const kept = <T,>(all: T[]): T[] => all.filter((_, index) => isKept[index]);
  return {
    ...whole,
    columns: kept(whole.columns),
    rows: whole.rows.map((row) => ({ ...row, cells: kept(row.cells) })),
  };
}

/** What the base lacks among the rows of other inputs. Each leads to its rows. */
function NewElsewhere({ shown }: { shown: Table }): JSX.Element {
  return (
    <>
      {shown.rowInputs.map(({ name, title }) => {
        const titles = shown.newElsewhere.filter((one) => one.name === name).map((one) => one.title);
        if (titles.length === 0) return null;
        return (
          <button key={name} class="link" onClick={() => (view.value = { ...view.value, rows: name })}>
            <mark>new</mark> {title}: {titles.slice(0, MOST_NAMED).join(", ")}
            {titles.length > MOST_NAMED && "…"}
          </button>
        );
      })}
    </>
  );
}

function Grid({ whole }: { whole: Table }): JSX.Element {
  const shown = withoutZeros(whole);
  const hidden = whole.columns.length - shown.columns.length;
  const scale = scaleOf(shown.rows.flatMap((row) => row.cells.filter((_, index) => shown.columns[index]?.isShaded)));
  const reasons = reasonsOf(shown.rows.flatMap((row) => (isRuledOut(row) ? [] : row.cells)));
  return (
    <div class={picked.value ? "sheet picked" : "sheet"}>
      <Scroller>
        <table class="figures" role="grid" aria-label="Figures" onKeyDown={move}>
          <thead>
            <tr>
              <th scope="col">{shown.rowInputs.find(({ name }) => name === shown.rowsBy)?.title}</th>
              {shown.columns.map(({ name, title, tip, isNew }) => (
                <th key={name} scope="col" title={tip}>
                  {title} {isNew && <mark>new</mark>}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {shown.rows.map((row) => (
              <Line key={row.name} row={row} shown={shown} scale={scale} reasons={reasons} />
            ))}
          </tbody>
        </table>
        <Reasons reasons={reasons} />
      </Scroller>
      <p class="aside legend">
        {shown.isCut && `Only the first ${shown.rows.length} rows are shown. `}
        {shown.lacksColumns && "There are more columns than can be shown. "}
        {shown.base !== null && (
          <>
            <span class="swatch" /> differs from {shown.base}.{" "}
          </>
        )}
        <NewElsewhere shown={shown} />
        Click a cell to see how it is worked out.{" "}
        {hidden > 0 && (
          <button class="link" onClick={() => (showsZeros.value = true)}>
            Show {hidden} empty columns
          </button>
        )}
      </p>
      <Divider pane="stages" />
      <Stages />
    </div>
  );
}

/** What a panel says while it has nothing to show. */
export function Waiting({ error, doing }: { error?: string; doing: string }): JSX.Element {
  if (error !== undefined)
    return (
      <p class="empty error">
        <Prose text={sentence(error)} />
      </p>
    );
  if (lacks.value.length > 0 && isBroken.value) return <></>;
  return isBroken.value ? (
    <p class="empty">This appears once the errors are mended.</p>
  ) : (
    <p class="empty busy">{doing}</p>
  );
}

export function HeatMap(): JSX.Element {
  const shown = table.last.value;
  if (!shown || table.error.value !== undefined)
    return <Waiting error={table.error.value} doing="Working out the table…" />;
  if (shown.columns.length === 0) return <p class="empty">There is no rule to show yet.</p>;
  return (
    <div class="heatmap" aria-busy={summary.isBusy.value || table.isBusy.value}>
      <Controls table={shown} />
      <Grid whole={shown} />
    </div>
  );
}
