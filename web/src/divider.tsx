// The line between two panes. Dragging it, or its arrow keys, set the size of the pane after it.

import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { useEffect, useRef } from "preact/hooks";

/** In percent of the room that the panes share. */
const [LEAST, MOST, STEP] = [10, 80, 5];

/** The style sheet has a variable of each name, and the size without it. */
type Pane = "results" | "findings" | "stages";

const keyOf = (pane: Pane): string => `yieldc-size-${pane}`;

function resize(pane: Pane, share: number | null): void {
  const size = share === null ? "" : `${Math.min(Math.max(share, LEAST), MOST)}%`;
  document.documentElement.style.setProperty(`--${pane}`, size);
  try {
    localStorage.setItem(keyOf(pane), size);
  } catch {
    // The size then lasts until a reload.
  }
}

function restore(pane: Pane): void {
  try {
    document.documentElement.style.setProperty(`--${pane}`, localStorage.getItem(keyOf(pane)));
  } catch {
    // The pane keeps its usual size.
  }
}

export function Divider({ pane }: { pane: Pane }): JSX.Element {
  const [line, share] = [useRef<HTMLDivElement>(null), useSignal(0)];
  const isUpright = pane === "results";
  const shareFrom = ({ x, y }: { x: number; y: number }): number => {
    const room = line.current?.parentElement?.getBoundingClientRect() ?? new DOMRect();
    return 100 * (isUpright ? (room.right - x) / room.width : (room.bottom - y) / room.height);
  };
  const measured = (): number =>
    Math.round(shareFrom(line.current?.nextElementSibling?.getBoundingClientRect() ?? new DOMRect()));
  useEffect(() => {
    restore(pane);
    const observer = new ResizeObserver(() => (share.value = measured()));
    if (line.current?.nextElementSibling) observer.observe(line.current.nextElementSibling);
    return () => observer.disconnect();
  }, []);
  const press = (event: KeyboardEvent): void => {
    const [larger, smaller] = isUpright ? ["ArrowLeft", "ArrowRight"] : ["ArrowUp", "ArrowDown"];
    const now = measured();
    const next = { [larger]: now + STEP, [smaller]: now - STEP, Home: MOST, End: LEAST, Enter: null }[event.key];
    if (next === undefined) return;
    event.preventDefault();
    resize(pane, next);
  };
  return (
    <div
      ref={line}
      role="separator"
      tabIndex={0}
      aria-label={`Size of the ${pane}`}
      aria-orientation={isUpright ? "vertical" : "horizontal"}
      aria-valuenow={share.value}
      title="Drag to resize. Double-click for the usual size."
      onKeyDown={press}
      onDblClick={() => resize(pane, null)}
      onPointerDown={(event) => event.currentTarget.setPointerCapture(event.pointerId)}
      onPointerMove={(event) => {
        if (event.currentTarget.hasPointerCapture(event.pointerId)) resize(pane, shareFrom(event));
      }}
    />
  );
}
