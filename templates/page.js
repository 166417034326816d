// Adds to a page that is complete without it: one view at a time, a table to search, sort and fold,
// and each mutant's whole list of tests.

/** @typedef {{names: Record<number, string>, lists: number[][]}} Reach */

/**
 * @template {Element} Kind
 * @param {string} selector
 * @param {new () => Kind} kind
 * @param {ParentNode} within
 * @returns {Kind[]}
 */
function all(selector, kind, within = document) {
  return [...within.querySelectorAll(selector)].flatMap((element) =>
    element instanceof kind ? [element] : [],
  );
}

const views = all("main > section", HTMLElement);
const rows = all("#files tbody tr", HTMLTableRowElement);
const [search] = all("#search", HTMLInputElement);
const [order] = all("#order", HTMLSelectElement);
const [next] = all("#next", HTMLButtonElement);
/** @type {Set<string>} */
const foldedPaths = new Set();
/** @type {Reach | undefined} */
let reach;
/** @type {HTMLDetailsElement | undefined} */
let lastOpened;
let view = views[0];

/** Shows the file that the address names, or else the overview. */
function showView() {
  view = views.find(({ id }) => `#${id}` === location.hash) ?? views[0];
  for (const other of views) other.hidden = other !== view;
  // A large report keeps each file's markup, escaped like the rest, as the text of a <noscript>.
  for (const waiting of all("noscript", HTMLElement, view)) waiting.outerHTML = waiting.textContent;
  document.body.dataset.view = view.id.startsWith("file/") ? "file" : "overview";
  lastOpened = undefined;
  scrollTo(0, 0);
}

/** Lays the table out as a tree or, to search or sort, as a list of files. */
function arrangeRows() {
  const wanted = search.value.trim().toLowerCase();
  const isFlat = wanted !== "" || order.value !== "";
  const folded = [...foldedPaths];
  for (const row of rows) {
    const path = row.dataset.path ?? "";
    row.hidden = isFlat
      ? path.endsWith("/") || !path.toLowerCase().includes(wanted)
      : folded.some((folder) => path !== folder && path.startsWith(folder));
  }
  const rank = (/** @type {HTMLElement} */ row) => Number(row.dataset[order.value] ?? 0);
  const [body] = all("#files tbody", HTMLElement);
  body.classList.toggle("flat", isFlat);
  for (const row of rows.toSorted((left, right) => rank(right) - rank(left))) body.append(row);
}

/** @param {HTMLButtonElement} button */
function toggleFolder(button) {
  const path = button.closest("tr")?.dataset.path ?? "";
  const wasFolded = foldedPaths.delete(path);
  if (!wasFolded) foldedPaths.add(path);
  button.ariaExpanded = String(wasFolded);
  arrangeRows();
  button.focus();
}

/** @param {HTMLElement} list */
function listTests(list) {
  const { names, lists } = (reach ??= /** @type {Reach} */ (JSON.parse(document.body.dataset.reach ?? "")));
  const lines = lists[Number(list.dataset.list)].map((id) => names[id]);
  const leftOut = Number(list.dataset.count) - lines.length;
  if (leftOut > 0) lines.push(`and ${leftOut} more, in mutation.json`);
  list.replaceChildren();
  for (const line of lines) list.appendChild(document.createElement("li")).textContent = line;
}

function openNextMutant() {
  const mutants = all("details", HTMLDetailsElement, view);
  const start = lastOpened ? mutants.indexOf(lastOpened) + 1 : 0;
  const mutant = [...mutants.slice(start), ...mutants].find((other) => other.checkVisibility());
  if (!mutant) return;
  if (lastOpened) lastOpened.open = false;
  lastOpened = mutant;
  mutant.open = true;
  mutant.scrollIntoView({ block: "center" });
}

addEventListener("hashchange", showView);
search.addEventListener("input", arrangeRows);
order.addEventListener("change", arrangeRows);
next.addEventListener("click", openNextMutant);
addEventListener("keydown", ({ key, ctrlKey, metaKey }) => {
  if (key === "n" && !ctrlKey && !metaKey) openNextMutant();
});
for (const button of all("#files button", HTMLButtonElement)) {
  button.addEventListener("click", () => toggleFolder(button));
}
document.addEventListener(
  "toggle",
  ({ target }) => {
    if (!(target instanceof HTMLDetailsElement && target.open)) return;
    lastOpened = target;
    all("[data-list]", HTMLElement, target).forEach(listTests);
  },
  { capture: true },
);
showView();
