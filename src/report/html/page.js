// @ts-check
"use strict";

/**
 * Every figure was worked out by the compiler. A fork is a control's number, then nodes, with the
 * position between each two at which the later takes over.
 * @typedef {{ text: string, tone: string, reason?: string }} Leaf
 * @typedef {HTMLInputElement | HTMLSelectElement} Field
 */

/** @type {(Leaf | number[])[]} */
const nodes = JSON.parse(document.getElementById("figures")?.textContent ?? "");

/**
 * @param {ParentNode} parent
 * @param {string} selector
 * @returns {HTMLElement[]}
 */
function all(parent, selector) {
  return /** @type {HTMLElement[]} */ ([...parent.querySelectorAll(selector)]);
}

/** @type {Map<number, Field>} */
const fields = new Map(all(document, "[data-control]").map((field) => [Number(field.dataset.control), /** @type {Field} */ (field)]));

/**
 * @param {Field | undefined} field
 * @returns {number}
 */
function position(field) {
  if (field instanceof HTMLSelectElement) return field.selectedIndex;
  return field?.type === "range" ? field.valueAsNumber - Number(field.min) : Number(field?.checked);
}

/**
 * @param {Field | undefined} field
 * @param {number} to
 * @returns {void}
 */
function move(field, to) {
  if (field instanceof HTMLSelectElement) field.selectedIndex = to;
  else if (field?.type === "range") field.valueAsNumber = Number(field.min) + to;
  else if (field) field.checked = to === 1;
}

/**
 * @param {string | undefined} start
 * @returns {Leaf}
 */
function lookUp(start) {
  let node = nodes[Number(start)];
  while (Array.isArray(node)) {
    const at = position(fields.get(node[0]));
    let next = 1;
    while (next + 1 < node.length && node[next + 1] <= at) next += 2;
    node = nodes[node[next]];
  }
  return node;
}

/**
 * @param {HTMLElement} table
 * @returns {void}
 */
function fill(table) {
  for (const row of all(table, "[data-legality]")) {
    const { tone, reason } = lookUp(row.dataset.legality);
    row.classList.toggle("refused", tone === "none");
    all(row, ".reason")[0].textContent = reason ?? "";
  }
  for (const line of all(table, "[data-gate]")) line.hidden = lookUp(line.dataset.gate).tone === "none";
  for (const place of all(table, "[data-node]")) {
    const { text, tone, reason } = lookUp(place.dataset.node);
    Object.assign(place, { textContent: text, className: tone, title: reason ?? "" });
  }
  for (const cell of all(table, "[data-base]")) {
    const { text } = lookUp(cell.dataset.base);
    if (text === cell.textContent) delete cell.dataset.was;
    else cell.dataset.was = text;
  }
}

/**
 * Hides the columns that have nothing to show, and says under the table why figures are missing.
 * @param {HTMLElement} table
 * @returns {void}
 */
function tidy(table) {
  const rows = all(table, "tbody tr");
  const legal = rows.filter((row) => !row.matches(".refused"));
  all(table, ".heads th").forEach((head, column) => {
    if (!head.matches("[data-can-hide]") || legal.length === 0) return;
    head.hidden = legal.every((row) => row.children[column].matches(":is(.zero, .none):not([data-was])"));
    rows.forEach((row) => row.children[column].toggleAttribute("hidden", head.matches("[hidden]")));
  });
  const reasons = new Set(all(table, "tr:not(.refused) > .none:not([hidden])").map((cell) => `${cell.title}.`));
  const note = table.parentElement?.nextElementSibling;
  if (note) note.textContent = reasons.size > 0 ? `n/a: ${[...reasons].join(" ")}` : "";
}

/**
 * Marks the tables that scroll sideways, and leaves room for the controls above a section.
 * @returns {void}
 */
function measure() {
  for (const box of all(document, ".scroller")) {
    box.classList.toggle("wider", box.scrollWidth > box.clientWidth + 2);
    box.classList.toggle("at-end", box.scrollLeft + box.clientWidth >= box.scrollWidth - 2);
  }
  document.documentElement.style.setProperty("--controls", `${form?.offsetHeight ?? 0}px`);
}

/** @returns {void} */
function show() {
  for (const table of all(document, "table.live")) {
    fill(table);
    tidy(table);
  }
  for (const field of fields.values()) {
    if (field.type === "range" && field.nextElementSibling) field.nextElementSibling.textContent = field.value;
  }
  measure();
}

/**
 * A switch that no tile allows as things stand, such as a railroad with no road, brings what it needs.
 * @param {EventTarget | null} changed
 * @returns {void}
 */
function bringNeeds(changed) {
  if (!(changed instanceof HTMLInputElement && changed.checked && changed.dataset.needs)) return;
  if (document.querySelector("#chart tbody tr:not(.refused)")) return;
  /** @type {[number, number][]} */
  const needs = JSON.parse(changed.dataset.needs);
  needs.forEach(([control, to]) => move(fields.get(control), to));
  show();
}

/** @returns {void} */
function openTarget() {
  document.querySelector("details:target")?.toggleAttribute("open", true);
}

const form = document.getElementById("controls");
form?.addEventListener("input", (event) => {
  show();
  bringNeeds(event.target);
});
// The fields have their first values again only once the event is over.
form?.addEventListener("reset", () => setTimeout(show));
form?.addEventListener("submit", (event) => event.preventDefault());
addEventListener("hashchange", openTarget);
for (const type of ["resize", "scroll", "toggle"]) addEventListener(type, measure, true);
show();
openTarget();
