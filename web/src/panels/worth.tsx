// A bar chart of what each improvement adds in each game.

import type { JSX } from "preact";
import { compare, compared } from "../choices";
import type { Figure, ComparedRow, Comparison } from "../protocol";
import { Select } from "../widgets";
import { Missing, Reasons, reasonsOf } from "./reasons";

interface Gain {
  cell: Figure;
  tile: string;
}

const magnitude = (gain: Gain | undefined): number => Math.abs(gain?.cell.size ?? 0);

function gainOf(rows: ComparedRow[], game: number, good: number): Gain | undefined {
  const gains = rows.flatMap((row) => {
    const cell = row.games[game]?.[good];
    return cell ? [{ cell, tile: row.title }] : [];
  });
  const most = Math.max(...gains.map(magnitude));
  return gains.find((gain) => gain.cell.reason === null && magnitude(gain) === most) ?? gains[0];
}

function Bar({
  gain,
  game,
  title,
  scale,
  isNamed,
  reasons,
}: {
  gain?: Gain;
  game: number;
  title: string;
  scale: number;
  isNamed: boolean;
  reasons: string[];
}): JSX.Element {
  const size = gain?.cell.size ?? 0;
  const reason = gain?.cell.reason;
  const text = reason ?? gain?.cell.text ?? "";
  const where = isNamed && size !== 0 ? ` on ${gain?.tile.toLowerCase()}` : "";
  return (
    <div
      class={`gain game${game % 8}`}
      role="img"
      aria-label={`${title}: ${text}${where}`}
      title={`${title}: ${text}${where}`}
    >
      <span class={size < 0 ? "length loss" : "length"} style={{ width: `${(Math.abs(size) / scale) * 45}%` }} />
      <span class={size === 0 ? "aside" : ""}>
        {reason ? <Missing reason={reason} among={reasons} /> : text}
        <small>{where}</small>
      </span>
    </div>
  );
}

export function Worth({ shown }: { shown: Comparison }): JSX.Element {
  if (shown.worth.length === 0) return <></>;
  const chosen = shown.rows.find(({ title }) => title === compared.value.tile)?.title ?? "";
  const goods =
    shown.goods.length > 0 ? shown.goods : [shown.rules.find(({ name }) => name === shown.rule)?.title ?? ""];
  const lines = shown.worth.map(({ title, rows }) => {
    const among = rows.filter((row) => chosen === "" || row.title === chosen);
    return { title, goods: goods.map((_, good) => shown.games.map((_, game) => gainOf(among, game, good))) };
  });
  const scale = Math.max(...lines.flatMap((line) => line.goods.flat()).map(magnitude)) || 1;
  const drawn = lines.flatMap((line) => line.goods).filter((gains) => gains.some(magnitude));
  const reasons = reasonsOf(drawn.flat().flatMap((gain) => gain?.cell ?? []));
  const tiles = [
    { name: "", title: "Where it matters most" },
    ...shown.rows.map(({ title }) => ({ name: title, title })),
  ];
  return (
    <>
      <div class="heading">
        <h2>What each improvement is worth</h2>
        <Select label="Tile" value={chosen} options={tiles} onPick={(name) => compare({ tile: name })} />
      </div>
      <p class="fields">
        {shown.games.map(({ title }, game) => (
          <span class={`game${game % 8}`}>
            <span class="key" />
            {title}
          </span>
        ))}
      </p>
      <div class="scroller">
        <table class="worth" aria-label="What each improvement is worth">
          <thead>
            <tr>
              <td />
              {goods.map((good) => (
                <th scope="col">{good}</th>
              ))}
            </tr>
          </thead>
          <tbody>
            {lines.map((line) => (
              <tr key={line.title}>
                <th scope="row">{line.title}</th>
                {line.goods.map((gains, good) => (
                  <td data-good={goods[good]}>
                    {gains.some(magnitude) ? (
                      gains.map((gain, game) => (
                        <Bar
                          gain={gain}
                          game={game}
                          title={shown.games[game]?.title ?? ""}
                          scale={scale}
                          isNamed={chosen === ""}
                          reasons={reasons}
                        />
                      ))
                    ) : (
                      <span class="aside">nothing</span>
                    )}
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      <Reasons reasons={reasons} />
      <p class="aside">Each bar is what that one thing adds to a bare tile.</p>
    </>
  );
}
