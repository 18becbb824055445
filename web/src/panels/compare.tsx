// Games and mods side by side.

import { computed } from "@preact/signals";
import type { JSX } from "preact";
import { compare, compared } from "../choices";
import { Compiler } from "../compiler";
import { BUILTINS, EXAMPLES } from "../examples";
import { follow } from "../follow";
import type { Comparison, Game, Named } from "../protocol";
import type { Picked } from "../reading";
import { isBroken, lastSound, settled, summary, tab, work, topic } from "../state";
import { supply } from "../supplying";
import { Chooser, Select, Switch, scaleOf, sentence, toneOf } from "../widgets";
import type { Work } from "../work";
import { Waiting } from "./heatmap";
import { Missing, Reasons, reasonsOf } from "./reasons";
import { named } from "./source";
import { Worth } from "./worth";

type Offer = Named & { game: Game };

const comparer = new Compiler();
// Each is followed alone, so that the chart's tile asks for no new comparison.
const games = computed(() => compared.value.games);
const words = computed(() => compared.value.words);
const rule = computed(() => compared.value.rule);

const byName = (one: Named): Offer => ({ ...one, game: { from: "named", name: one.name } });

/** Those that always have a switch. */
const USUAL: Offer[] = [
  { name: "subject", title: "Yours", game: { from: "subject" } },
  { name: "base", title: "Its base", game: { from: "base" } },
  ...BUILTINS.map(byName),
];

const MODS: Offer[] = EXAMPLES.filter((example) => !example.hasMistakes && example.base === undefined).map(
  ({ name, title, text }) => ({
    name: `example:${name}`,
    title: `Example: ${title}`,
    game: { from: "text", name, text },
  }),
);

function offers({ rulesets, suppliedRulesets, root } = work.value): Offer[] {
  const opened = [...suppliedRulesets, ...rulesets].filter(({ path }) => path !== root);
  return [...USUAL, ...opened.map(named).map(byName), ...MODS];
}

/** Work that has had a mistake from the start has no figures, but the other games do. */
const isLeftOut = computed(() => !lastSound.value && isBroken.value);
const comparable = computed(() => (isLeftOut.value ? settled.value : lastSound.value));
const isOwn = ({ game }: Offer): boolean => game.from === "subject" || game.from === "base";

const chosenIn = (now: Work): Offer[] =>
  offers(now).filter((offer) => games.value.includes(offer.name) && !(isLeftOut.value && isOwn(offer)));

const comparison = follow(
  () => {
    const now = tab.value === "Compare" ? comparable.value : undefined;
    const chosen = now ? chosenIn(now) : [];
    if (!now || chosen.length === 0) return undefined;
    const options = { games: chosen.map(({ game }) => game), rule: rule.value, with: words.value };
    return () => comparer.ask(now, "compare", { options });
  },
  { topic, interrupts: comparer },
);

const isBusy = computed(() => summary.isBusy.value || comparison.isBusy.value);

function Member({ of, name, title }: Named & { of: "games" | "words" }): JSX.Element {
  const names = compared.value[of];
  const flip = (isOn: boolean): void =>
    compare({ [of]: isOn ? [...names, name] : names.filter((other) => other !== name) });
  return <Switch label={title} isOn={names.includes(name)} onFlip={flip} />;
}

async function addFolder(picked: Picked): Promise<void> {
  const [only, ...others] = await supply(picked);
  if (only && others.length === 0) compare({ games: [...games.value, only.path] });
}

function Games(): JSX.Element {
  const isShown = (offer: Offer): boolean => USUAL.includes(offer) || games.value.includes(offer.name);
  const rest = [{ name: "", title: "Another…" }, ...offers().filter((offer) => !isShown(offer))];
  return (
    <div class="controls fields" role="group" aria-label="Games">
      {offers()
        .filter(isShown)
        .map(({ name, title }) => (
          <Member key={name} of="games" name={name} title={title} />
        ))}
      <Select
        key={games.value.length}
        label="Add"
        value=""
        options={rest}
        onPick={(name) => compare({ games: [...games.value, name] })}
      />
      <Chooser isFolder use={addFolder}>
        Add a game's folder
      </Chooser>
    </div>
  );
}

function Tiles({ shown }: { shown: Comparison }): JSX.Element {
  const scales = shown.games.map((_, game) =>
    shown.goods.length > 0 ? scaleOf(shown.rows.flatMap((row) => row.games[game] ?? [])) : undefined,
  );
  const reasons = reasonsOf(shown.rows.flatMap((row) => row.games.flat()));
  return (
    <div class="scroller">
      <table class="figures compared" aria-label="Like tiles">
        <thead>
          <tr>
            <td />
            {shown.games.map(({ title }, game) => (
              <th scope="colgroup" class={`apart game${game % 8}`} colSpan={shown.goods.length || 1}>
                <span class="key" />
                {title}
              </th>
            ))}
          </tr>
          {shown.goods.length > 0 && (
            <tr>
              <td />
              {shown.games.map(() =>
                shown.goods.map((good, index) => (
                  <th scope="col" class={index === 0 ? "apart" : ""}>
                    {good}
                  </th>
                )),
              )}
            </tr>
          )}
        </thead>
        <tbody>
          {shown.rows.map((row) => (
            <tr key={row.title}>
              <th scope="row">{row.title}</th>
              {row.games.map((cells, game) =>
                cells.map((cell, index) => {
                  const [figure, ...good] = cell.text.split(" ");
                  return (
                    <td
                      class={`${toneOf(cell, scales[game])} ${index === 0 ? "apart" : ""}`}
                      title={cell.reason ?? undefined}
                    >
                      {cell.reason === null ? figure : <Missing reason={cell.reason} among={reasons} />}{" "}
                      <small>{good.join(" ")}</small>
                    </td>
                  );
                }),
              )}
            </tr>
          ))}
        </tbody>
      </table>
      <Reasons reasons={reasons} />
    </div>
  );
}

function Sides({ shown }: { shown: Comparison }): JSX.Element {
  return (
    <>
      <div class="heading">
        <h2>Like tiles</h2>
        <Select label="Rule" value={shown.rule} options={shown.rules} onPick={(name) => compare({ rule: name })} />
      </div>
      <div class="fields" role="group" aria-label="On each tile">
        {shown.words.map((word) => (
          <Member key={word.name} of="words" {...word} />
        ))}
      </div>
      <Tiles shown={shown} />
      <ul class="aside">
        {shown.games.map(
          ({ title, note }) =>
            note && (
              <li>
                <b>{title}.</b> {sentence(note.replace(/\.$/, ""))}.
              </li>
            ),
        )}
      </ul>
      <Worth shown={shown} />
    </>
  );
}

export function Compare(): JSX.Element {
  const shown = comparison.last.value;
  const body = (): JSX.Element => {
    if (chosenIn(work.value).length === 0) return <p class="empty">Switch on some games to compare.</p>;
    if (comparison.error.value !== undefined) return <Waiting error={comparison.error.value} doing="" />;
    if (!shown) return <p class="empty busy">Comparing…</p>;
    return <Sides shown={shown} />;
  };
  return (
    <div class="page" aria-busy={isBusy.value}>
      <Games />
      {isLeftOut.value && <p class="warning">Yours and its base are left out until the errors are mended.</p>}
      {body()}
    </div>
  );
}
