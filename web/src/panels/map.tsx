// A saved game or a map, which follows the mod as it is typed.

import { computed, signal } from "@preact/signals";
import type { JSX } from "preact";
import { useEffect, useRef } from "preact/hooks";
import island from "../../../examples/maps/island.xml";
import { MapView, type Picked as PickedTile } from "../../../src/report/html/map.js";
import { Compiler } from "../compiler";
import type { Bytes } from "../files";
import { follow } from "../follow";
import type { Picked } from "../reading";
import { lastSound, tab, topic } from "../state";
import { Chooser, Prose } from "../widgets";
import { newId } from "../work";
import { Waiting } from "./heatmap";
import { StagesOf } from "./stages";

const MOST_BYTES = 256 << 20;

interface MapFile {
  id: string;
  name: string;
  bytes: Bytes;
}

const SAMPLE: MapFile = { id: "sample", name: "A sample island", bytes: new TextEncoder().encode(island) };

/** A worker of its own, so that a large map never holds up the editor's answers. */
const mapper = new Compiler();
const file = signal(SAMPLE);
const picked = signal<PickedTile>();
const mapTopic = computed(() => topic.value + file.value.id);

export const isMap = ([first, ...others]: Picked): boolean =>
  others.length === 0 && /\.(fsm|fsg|save|map|sav(\.\w+)?)$/i.test(first?.[0] ?? "");

export async function openMap([first]: Picked): Promise<void> {
  if (!first) return;
  const { name, size } = first[1];
  if (size > MOST_BYTES) throw new Error(`\`${name}\` is too large: the limit for a map is ${MOST_BYTES >> 20} MiB.`);
  file.value = { id: newId(), name, bytes: new Uint8Array(await first[1].arrayBuffer()) };
  tab.value = "Map";
}

const picture = follow(
  () => {
    const [now, { id, name, bytes }] = [tab.value === "Map" ? lastSound.value : undefined, file.value];
    return now && (async () => (await mapper.exchange(now, "map", { source: { id, name } }, bytes)).answer);
  },
  { topic: mapTopic },
);

const stages = follow(
  () => {
    const [now, { id, name, bytes }, tile] = [lastSound.peek(), file.value, picked.value];
    if (!now || !tile) return undefined;
    const question = { source: { id, name }, tile: tile.tile, goods: tile.goods };
    return async () => (await mapper.exchange(now, "mapStages", question, bytes)).answer;
  },
  { topic: mapTopic },
);

/** It outlives the tab, so that its view is still there on coming back. */
const host = document.createElement("div");
const view = new MapView(host, (tile) => (picked.value = tile));
let drawn: string | undefined;

function Drawing(): JSX.Element {
  const [place, shown] = [useRef<HTMLDivElement>(null), picture.last.value];
  useEffect(() => {
    if (host.parentNode !== place.current) place.current?.append(host);
    if (!shown) return;
    view.show(shown, drawn !== file.peek().id);
    drawn = file.peek().id;
  }, [shown]);
  return <div ref={place} aria-busy={picture.isBusy.value} />;
}

export function MapPanel(): JSX.Element {
  const [shown, error] = [picture.last.value, picture.error.value];
  const isUnfit = error !== undefined && file.value === SAMPLE && !shown;
  return (
    <div class="map-panel">
      <div class="heading">
        <p class="aside">
          <b>{file.value.name}.</b> {shown && `${shown.heading}.`}
        </p>
        <Chooser use={openMap}>Open a map or save</Chooser>
      </div>
      {isUnfit && (
        <p class="empty">
          The sample island is for Colonization and FreeCol. Open a saved game or a map of Freeciv or Unciv, to see
          their rules on it.
        </p>
      )}
      {!isUnfit && (error !== undefined || !shown) && <Waiting error={error} doing="Working out the map…" />}
      {shown && error === undefined && (
        <>
          <Drawing />
          {picked.value && stages.last.value?.map((one) => <StagesOf shown={one} isBusy={stages.isBusy.value} />)}
          <p class="aside">
            <Prose text={shown.reservations.join(" ")} />
          </p>
        </>
      )}
    </div>
  );
}
