// Brings a chapter's page to life. Without this script, the page shows the chapter's saved outputs.
import { exercise } from "./exercise.js";
import { explorer } from "./explorer.js";
import { page } from "./page.js";
import { practice } from "./practice.js";

const builders = { exercise, explorer, practice };

for (const cell of page.cells) {
  builders[cell.type](document.querySelector(`.tag_cell-${cell.position}`), cell);
}
