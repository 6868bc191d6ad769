// How to play. The text is in index.html.

/** @import { Page } from "../main.js" */

/** @param {Page} page */
export async function rulesView({ show }) {
  show("Rules", document.querySelector("template")?.content.cloneNode(true));
}
