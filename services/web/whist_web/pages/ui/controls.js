// Buttons, forms and lists that wait for the server, and say so if it refuses.

import { fill, h } from "./dom.js";
import { complain, explain, notify } from "./notices.js";

/** @import { Child, Props } from "./dom.js" */

/**
 * @param {Child | Child[]} label
 * @param {(click: MouseEvent) => unknown} action
 */
export function button(label, action, kind = "") {
  const element = h("button", { type: "button", class: `button ${kind}` }, label);
  element.onclick = (click) => whileBusy(element, () => action(click)).catch(complain);
  return element;
}

/**
 * @param {string} label
 * @param {string} route
 */
export const link = (label, route, kind = "") =>
  h("a", { href: `#/${route}`, class: kind, dir: "auto" }, label);

/**
 * @param {(Child | Child[])[]} fields
 * @param {string} label
 * @param {(values: Record<string, string>) => unknown} action
 */
export function form(fields, label, action, kind = "") {
  const submit = h("button", `button ${kind}`, label);
  const problem = h("p", { class: "problem", role: "alert" });
  const element = h("form", "fields", ...fields, submit, problem);
  element.onsubmit = (event) => {
    event.preventDefault();
    fill(problem);
    const values = /** @type {Record<string, string>} */ (
      Object.fromEntries(new FormData(element))
    );
    whileBusy(submit, () => action(values)).catch((error) => fill(problem, explain(error)));
  };
  return element;
}

/**
 * @param {string} label
 * @param {string} name
 * @param {Props} props
 */
export const field = (label, name, props = {}) =>
  h("label", {}, h("span", {}, label), h("input", { name, ...props }));

/**
 * @param {string} label
 * @param {string} name
 * @param {(readonly [value: string | number, text: string])[]} options
 * @param {string | number} chosen
 */
export function choice(label, name, options, chosen = options[0][0]) {
  const all = options.map(([value, text]) =>
    h("option", { value, selected: value === chosen }, text),
  );
  return h("label", {}, h("span", {}, label), h("select", { name }, all));
}

/**
 * @param {string} heading
 * @param {(Child | Child[])[]} children
 */
export const panel = (heading, ...children) =>
  h("section", "panel", h("h2", {}, heading), ...children);

/**
 * @param {string} label
 * @param {string} route
 */
export function copyButton(label, route) {
  const address = new URL(`#/${route}`, location.href).href;
  return button(label, async () => {
    try {
      await navigator.clipboard.writeText(address);
      notify("The link is copied.");
    } catch {
      prompt("Copy this link:", address); // There is no clipboard without TLS.
    }
  });
}

/**
 * A table that the server sends a page at a time.
 * @param {string[]} headings
 * @param {string} ifEmpty
 * @param {(pageToken: string) => Promise<{ rows: Child[][], nextPageToken: string }>} fetchPage
 */
export async function pagedTable(headings, ifEmpty, fetchPage) {
  const [body, more] = [h("tbody"), button("Show more", addPage)];
  let pageToken = "";
  async function addPage() {
    const { rows, nextPageToken } = await fetchPage(pageToken);
    body.append(...rows.map((cells) => h("tr", {}, ...cells.map((cell) => h("td", {}, cell)))));
    pageToken = nextPageToken;
    more.hidden = !pageToken;
  }
  await addPage();
  if (!body.rows.length) return h("p", "quiet", ifEmpty);
  const head = h("thead", {}, h("tr", {}, ...headings.map((text) => h("th", {}, text))));
  return h("div", {}, h("table", {}, head, body), more);
}

/**
 * Not `disabled`, which would drop the keyboard's focus.
 * @param {HTMLElement} control
 * @param {() => unknown} action
 */
async function whileBusy(control, action) {
  if (control.ariaBusy) return;
  control.ariaBusy = "true";
  try {
    await action();
  } finally {
    control.ariaBusy = null;
  }
}
