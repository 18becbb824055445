import { render } from "preact";
import { App } from "./app";
import { recallFromNowOn } from "./recalling";
import { isLink, openLink } from "./sharing";
import { attempt, change, notice, settled, work } from "./state";
import { keepFromNowOn, resumeLatest } from "./storage/keeping";

async function start(): Promise<void> {
  await resumeLatest().catch(() => {
    notice.value = { text: "Any work that this browser has kept could not be read.", isError: true };
  });
  if (!settled.value) change(work.value);
  keepFromNowOn();
  recallFromNowOn();
  const followLink = (): void => {
    if (isLink()) attempt(openLink);
  };
  addEventListener("hashchange", followLink);
  followLink();
}

render(<App />, document.getElementById("app") ?? document.body);
attempt(start);
