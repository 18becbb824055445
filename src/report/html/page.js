// @ts-check
"use strict";

/**
 * Every figure was worked out by the compiler. A cell is its text, class and tooltip; a row lists
 * cells; a map lists its rows for each position of the controls.
 * @typedef {{ cells: [string, string, string][], rows: number[][], maps: number[][][] }} Figures
 */

/** @type {Figures} */
const figures = JSON.parse(document.getElementById("figures")?.textContent ?? "");
const form = /** @type {HTMLFormElement} */ (document.getElementById("controls"));

/** @returns {number} The position of the controls; the last one changes fastest. */
function position() {
  let index = 0;
  for (const control of document.querySelectorAll("#controls input, #controls select")) {
    if (control instanceof HTMLSelectElement) {
      index = index * control.length + control.selectedIndex;
    } else if (control instanceof HTMLInputElement) {
      index = index * 2 + Number(control.checked);
    }
  }
  return index;
}

/** @returns {void} */
function show() {
  const chosen = position();
  document.querySelectorAll("table.heat tbody").forEach((body, map) => {
    body.querySelectorAll("tr").forEach((row, rowIndex) => {
      const cells = figures.rows[figures.maps[map][chosen][rowIndex]];
      row.querySelectorAll("td").forEach((cell, column) => {
        [cell.textContent, cell.className, cell.title] = figures.cells[cells[column]];
      });
    });
  });
}

form.onchange = show;
show();
