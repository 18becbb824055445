// Work as a file, and as a link. A link holds a zip archive after its `#`, which no server sees.

import * as v from "valibot";
import { clerk } from "./compiler";
import { BUILTINS } from "./examples";
import { workOf } from "./opening";
import type { Bytes } from "./protocol";
import { unzip } from "./reading";
import { begin, notice, view, work } from "./state";
import { type Work, baseName, sizeOf, tops } from "./work";

const MOST_LINK_LENGTH = 100_000;
const MOST_LINK_BYTES = 1 << 20;

const Details = v.object({
  root: v.string(),
  onto: v.nullable(v.string()),
  view: v.object({
    rule: v.nullable(v.string()),
    rows: v.nullable(v.string()),
    settings: v.record(v.string(), v.string()),
  }),
});

export function download(name: string, bytes: Bytes): void {
  const href = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

const zipOf = async (now: Work): Promise<Bytes> =>
  (await clerk.exchange(now, "pack", { paths: [...now.files.keys()] })).bytes;

export async function save(): Promise<void> {
  const now = work.value;
  const [top = "", ...others] = tops(now.files);
  if (others.length === 0 && now.files.has(top))
    download(top, (await clerk.exchange(now, "bytes", { path: top })).bytes);
  else download(`${others.length === 0 ? top : baseName(now.root)}.zip`, await zipOf(now));
}

const encoded = (bytes: Bytes): string =>
  btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""))
    .replaceAll("+", "-")
    .replaceAll("/", "_")
    .replaceAll("=", "");

const decoded = (text: string): Bytes =>
  Uint8Array.from(atob(text.replaceAll("-", "+").replaceAll("_", "/")), (letter) => letter.charCodeAt(0));

export async function share(): Promise<void> {
  const now = work.value;
  const tooLarge = new Error("This is too large for a link. Save it as a file, and send that.");
  const zip = await zipOf(now);
  if (zip.length > MOST_LINK_LENGTH || sizeOf((await unzip(zip)).files) > MOST_LINK_BYTES) throw tooLarge;
  const onto = BUILTINS.some(({ name }) => name === now.onto) ? now.onto : null;
  const details: v.InferInput<typeof Details> = { root: now.root, onto, view: view.value };
  const hash = `#work=${encoded(new TextEncoder().encode(JSON.stringify(details)))}.${encoded(zip)}`;
  if (hash.length > MOST_LINK_LENGTH) throw tooLarge;
  const link = new URL(hash, location.href).href;
  const isCopied = await Promise.resolve()
    .then(() => navigator.clipboard.writeText(link))
    .then(
      () => true,
      () => false,
    );
  const lead = isCopied ? "Copied. This link holds your work" : "This link holds your work";
  notice.value = {
    text: now.supplied.size > 0 ? `${lead}, but not the game's files, which it will ask for.` : `${lead}.`,
    link,
  };
}

export const isLink = (): boolean => location.hash.startsWith("#work=");

/** The link is taken out of the address, so that a reload keeps later edits. */
export async function openLink(): Promise<void> {
  const { hash } = location;
  history.replaceState(null, "", location.pathname + location.search);
  const tooLarge = new Error("That link holds too much, so it was not opened.");
  if (hash.length > MOST_LINK_LENGTH) throw tooLarge;
  const unpacked = async () => {
    const [details = "", zip = ""] = hash.slice("#work=".length).split(".");
    return {
      ...v.parse(Details, JSON.parse(new TextDecoder().decode(decoded(details)))),
      ...(await unzip(decoded(zip))),
    };
  };
  const linked = await unpacked().catch(() => {
    throw new Error("That link can't be opened: it is damaged, was cut short, or holds too much.");
  });
  if (sizeOf(linked.files) > MOST_LINK_BYTES) throw tooLarge;
  begin({ ...(await workOf(linked.files, linked.root)), onto: linked.onto }, linked.view);
}
