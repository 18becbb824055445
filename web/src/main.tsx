import { render } from "preact";
import { App } from "./app";
import { isLink, openLink } from "./sharing";
import { attempt, change, settled, work } from "./state";
import { keepFromNowOn, resumeLatest } from "./storage";

async function start(): Promise<void> {
  // Where the browser keeps nothing, the first try at keeping says so.
  await resumeLatest().catch(() => {});
  if (!settled.value) change(work.value);
  keepFromNowOn();
  const followLink = (): void => {
    if (isLink()) attempt(openLink);
  };
  addEventListener("hashchange", followLink);
  followLink();
}

render(<App />, document.getElementById("app") ?? document.body);
attempt(start);
