// The stages behind the selected cell. Each one goes to its line.

import { signal } from "@preact/signals";
import type { JSX } from "preact";
import { go } from "../editor/editor";
import type { Stages as Answer, Stage, Trace } from "../protocol";
import { lastSound, stages } from "../state";
import { Prose, Switch, textOf } from "../widgets";
import { PlaceLink } from "./findings";

const showsAll = signal(false);

function Step({ stage }: { stage: Stage }): JSX.Element {
  const isSkipped = stage.effect === "skipped";
  return (
    <li class={`${stage.effect} ${stage.layer === null ? "" : "modded"}`}>
      <span class="operation">{isSkipped ? "skipped" : stage.operation.replace(/^x/, "×").replace(/^-/, "−")}</span>
      <span class="running">{!isSkipped && stage.value}</span>
      <span>
        <button
          class="step"
          title={`${stage.place.path}:${stage.place.line}`}
          onClick={() => go(stage.place, lastSound.value)}
        >
          {stage.name && <code>{stage.name}</code>} {stage.sentence}
        </button>
        {isSkipped && stage.reason && (
          <small>
            {" "}
            <Prose text={stage.reason} />
          </small>
        )}
        {stage.cell && (
          <small>
            {" "}
            Figure at <PlaceLink place={stage.cell} source={lastSound.value} />
          </small>
        )}
        {stage.layer !== null && (
          <>
            {" "}
            <mark>{stage.layer}</mark>
          </>
        )}
      </span>
    </li>
  );
}

function Steps({ trace, isPart }: { trace: Trace; isPart: boolean }): JSX.Element {
  const shown = trace.stages.filter(({ effect }) => showsAll.value || effect === "changes");
  if (isPart && shown.length === 0) return <></>;
  return (
    <>
      {isPart && (
        <h3>
          {trace.title} is {trace.value}
        </h3>
      )}
      {shown.length === 0 && trace.stages.length > 0 && <p class="aside">No stage changes the figure.</p>}
      <ol>
        {shown.map((stage) => (
          <Step stage={stage} />
        ))}
      </ol>
      {trace.terms.length > 0 && (showsAll.value || trace.stages.length === 0) && (
        <p class="aside terms">
          {trace.terms.map(({ title, value, place }) => (
            <span>
              <button class="link" onClick={() => go(place, lastSound.value)}>
                {title}
              </button>{" "}
              is {value}.{" "}
            </span>
          ))}
        </p>
      )}
    </>
  );
}

export const Stages = (): JSX.Element => <StagesOf shown={stages.last.value} isBusy={stages.isBusy.value} />;

export function StagesOf({ shown, isBusy }: { shown?: Answer | null; isBusy: boolean }): JSX.Element {
  if (!shown) return <section class="stages" />;
  return (
    <section class="stages" aria-label="Stages" aria-busy={isBusy}>
      <div class="heading">
        <h2>
          {shown.title}: <b>{textOf(shown.figure)}</b>
        </h2>
        <Switch label="Every stage" isOn={showsAll.value} onFlip={(isOn) => (showsAll.value = isOn)} />
      </div>
      {shown.refusal && (
        <p>
          {shown.figure.reason}. <PlaceLink place={shown.refusal} source={lastSound.value} />
        </p>
      )}
      {shown.rules.map((trace, index) => (
        <Steps trace={trace} isPart={index > 0} />
      ))}
    </section>
  );
}
