import type { JSX } from "preact";
import { apply, canApply, go } from "../editor/editor";
import { baseName } from "../files";
import type { Finding, Place } from "../protocol";
import { Advice, Prose, sentence } from "../widgets";
import type { Work } from "../work";

export function PlaceLink({ place, source }: { place: Place; source?: Work }): JSX.Element {
  if (!place.hasText) return <span class="place">{place.path}</span>;
  return (
    <button class="link place" title={place.path} onClick={() => go(place, source)}>
      {baseName(place.path)}:{place.line}
    </button>
  );
}

function Item({ finding }: { finding: Finding }): JSX.Element {
  const { fix } = finding;
  return (
    <li class={finding.severity}>
      <p>
        <b class="severity" title={finding.code}>
          {sentence(finding.severity)}
        </b>{" "}
        <Prose text={sentence(finding.message)} /> <PlaceLink place={finding.place} />
      </p>
      <Advice finding={finding} />
      {finding.related.map(({ place, label }) => (
        <p class="note">
          <PlaceLink place={place} /> <Prose text={label} />
        </p>
      ))}
      {fix && canApply(fix) && (
        <button class="fix" onClick={() => apply(fix)}>
          <Prose text={fix.title} />
        </button>
      )}
    </li>
  );
}

/** Errors come first. */
export function Findings({ findings }: { findings: Finding[] }): JSX.Element {
  const sorted = findings.toSorted(
    (one, other) => Number(other.severity === "error") - Number(one.severity === "error"),
  );
  return (
    <ul class="findings">
      {sorted.map((finding) => (
        <Item finding={finding} />
      ))}
    </ul>
  );
}
