// What the mod changes, proved over every situation.

import type { JSX } from "preact";
import { Compiler } from "../compiler";
import { follow } from "../follow";
import { lastSound, tab, topic } from "../state";
import { Waiting } from "./heatmap";

const differ = new Compiler();

const changes = follow(
  () => {
    const now = tab.value === "Changes" ? lastSound.value : undefined;
    return now && (() => differ.ask(now, "changes", {}));
  },
  { topic, interrupts: differ },
);

export function Changes(): JSX.Element {
  const shown = changes.last.value;
  if (shown === undefined || changes.error.value !== undefined)
    return <Waiting error={changes.error.value} doing="Comparing every situation…" />;
  if (shown === null)
    return (
      <p class="empty">
        This stands alone, with no base to compare it with. Edit it, and what your edits change appears here.
      </p>
    );
  return (
    <div class="page" aria-busy={changes.isBusy.value}>
      <h2>Changes from {shown.from}</h2>
      <p class="aside">Every situation is compared, whatever the controls say.</p>
      {shown.remark && <p>{shown.remark}</p>}
      <ul class="change-list">
        {shown.changes.map(({ headline, detail }) => (
          <li>
            <b>{headline}</b> <span>{detail}</span>
          </li>
        ))}
      </ul>
    </div>
  );
}
