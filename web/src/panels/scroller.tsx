// The part of the table that is in sight, which follows the selected cell.

import type { ComponentChildren, JSX } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { selected } from "../state";

const selectedIn = (scroller: HTMLElement): DOMRect | undefined =>
  scroller.querySelector("[aria-selected=true]")?.getBoundingClientRect();

/** `scrollIntoView` would move the whole page too, which on a phone takes the editor away. */
function reveal(scroller: HTMLElement): void {
  const [cell, corner] = [selectedIn(scroller), scroller.querySelector("th")?.getBoundingClientRect()];
  if (!cell || !corner) return;
  const { top, left } = scroller.getBoundingClientRect();
  scroller.scrollBy(
    Math.min(Math.max(cell.right - left - scroller.clientWidth, 0), cell.left - corner.right),
    Math.min(Math.max(cell.bottom - top - scroller.clientHeight, 0), cell.top - corner.bottom),
  );
}

export function Scroller({ children }: { children: ComponentChildren }): JSX.Element {
  const box = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (box.current) reveal(box.current);
  }, [selected.value?.row, selected.value?.column]);
  useEffect(() => {
    const scroller = box.current;
    if (!scroller) return;
    let oldBottom = scroller.getBoundingClientRect().bottom;
    // The stages may grow over the cell. One that the user has scrolled away from is left there.
    const observer = new ResizeObserver(() => {
      const [cell, { bottom }] = [selectedIn(scroller), scroller.getBoundingClientRect()];
      if (cell && cell.bottom > bottom && cell.top < oldBottom) reveal(scroller);
      oldBottom = bottom;
    });
    observer.observe(scroller);
    return () => observer.disconnect();
  }, []);
  return (
    <div class="scroller" ref={box}>
      {children}
    </div>
  );
}
