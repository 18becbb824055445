// Why a table lacks some figures: each n/a has the number of a note below.

import type { JSX } from "preact";
import type { Figure } from "../protocol";

export const reasonsOf = (cells: Figure[]): string[] => [...new Set(cells.flatMap(({ reason }) => reason ?? []))];

export const Missing = ({ reason, among }: { reason: string; among: string[] }): JSX.Element => (
  <>
    n/a<sup>{among.indexOf(reason) + 1}</sup>
  </>
);

export const Reasons = ({ reasons }: { reasons: string[] }): JSX.Element => (
  <ul class="aside reasons">
    {reasons.map((reason) => (
      <li key={reason}>
        <Missing reason={reason} among={reasons} /> {reason}
      </li>
    ))}
  </ul>
);
