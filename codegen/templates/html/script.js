// Searches, filters and opens the entries of the reference, and keeps the view in the address.
// The page is complete without this script, which reads all that it knows from the page.
"use strict";

/**
 * The first element that matches a selector. The page always has one.
 * @template {Element} T
 * @param {ParentNode} parent
 * @param {string} selector
 * @param {new () => T} type
 */
function element(parent, selector, type) {
  const found = parent.querySelector(selector);
  if (!(found instanceof type)) throw new Error(`the page has no ${selector}`);
  return found;
}

const main = element(document, "main", HTMLElement);
const form = element(document, "#page-filters", HTMLFormElement);
const searchBox = element(form, "[name=q]", HTMLInputElement);
const kindButtons = /** @type {RadioNodeList} */ (form.elements.namedItem("kind"));
const modelMenu = element(form, "[name=model]", HTMLSelectElement);
const stageMenu = element(form, "[name=stage]", HTMLSelectElement);
const subjectMenu = element(form, "[name=subject]", HTMLSelectElement);
/** The filters, by their names in the address. */
const FILTERS = { q: searchBox, kind: kindButtons, model: modelMenu, stage: stageMenu, subject: subjectMenu };
// These facts name so much else that a search of them would find nearly every entry.
const NOT_SEARCHED = ["Stages", "Shader model", "Reached from", "Lowers to", "Used by", "Link"];

// == What the page says of each entry ==============================================================

// Letter case and punctuation differ between DXC, LLVM and HLSL, so names match without them.
/** @param {string} text */
const normalize = text => text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");
/** @param {string} list */
const numbers = list => list.split(" ").filter(Boolean).map(Number);

/** @param {HTMLDetailsElement} node */
function readRow(node) {
  const searched = [...node.querySelectorAll(".doc, pre")];
  /** @type {string[]} */
  const users = [];
  let label = "";
  for (const part of element(node, "dl", HTMLElement).children) {
    if (part.matches("dt")) {
      label = part.textContent;
    } else if (label === "Used by") {
      for (const link of part.querySelectorAll("a")) users.push(link.textContent);
    } else if (!NOT_SEARCHED.includes(label)) {
      searched.push(part);
    }
  }
  const grid = [...node.querySelectorAll("tr:has(td)")];
  const { names = "", stages = "", subjects = "" } = node.dataset;
  return {
    node,
    users,
    exactNames: names.split(" "),
    names: names.split(" ").map(normalize),
    text: searched.map(part => part.textContent).join(" ").toLowerCase(),
    stages: numbers(stages),
    subjects: numbers(subjects),
    overloads: grid.map(line => [...line.querySelectorAll("td")].map(cell => cell.matches(".yes"))),
  };
}
/** @typedef {ReturnType<typeof readRow>} Row */

const sections = [...main.querySelectorAll("section")].map(section => ({
  section,
  rows: [...section.querySelectorAll("details")].map(readRow),
}));
const rowsById = new Map(sections.flatMap(({ rows }) => rows).map(row => [row.node.id, row]));

// A type is not called, so it counts as being wherever the ops that use it are.
for (const row of rowsById.values()) {
  for (const name of row.users) {
    const user = rowsById.get(name);
    if (!user) continue;
    row.stages = user.stages.map((stages, model) => stages | row.stages[model]);
    row.subjects.push(...user.subjects);
  }
}

// == Searching and filtering =======================================================================

/**
 * The entries of the function that a query names as IR does, alone or in a whole call.
 * @param {string} query
 * @returns {Row[]}
 */
function findSymbol(query) {
  const found = /@"?([\w.$]+)"?(?:\(\s*i32 (-?\d+))?/.exec(query)
    ?? /^\s*((?:\w+\.op\.|llvm\.|__builtin_)[\w.$]+)(?:\(\s*i32 (-?\d+)|\(|\s*$)/.exec(query);
  if (!found) return [];
  const [, symbol, opcode] = found;
  const parts = symbol.split(".");
  if (parts[1] === "op" && parts[2]) {
    const name = parts[2].toLowerCase();
    const ofClass = [...rowsById.values()].filter(({ node }) => node.dataset.class?.toLowerCase() === name);
    const called = ofClass.filter(row => row.exactNames.includes(opcode));
    return called.length ? called : ofClass;
  }
  // Types follow the name, which has dots too. A bare name is left to the search by words.
  for (let count = parts.length; count > 0; count--) {
    const row = rowsById.get(parts.slice(0, count).join("."));
    if (row) return row.node.id === query.trim() ? [] : [row];
  }
  return [];
}

/**
 * How well a row fits one word of the search; lower is better.
 * @param {Row} row
 * @param {string} word
 */
function rankByWord(row, word) {
  const name = normalize(word);
  if (name && row.names.includes(name)) return 0;
  if (/^-?\d+$/.test(word) && row.node.matches(".op, .reserved")) return Infinity;
  if (name && row.names.some(known => known.startsWith(name))) return 1;
  if (name && row.names.some(known => known.includes(name))) return 2;
  return row.text.includes(word) ? 3 : Infinity;
}

/**
 * A function that ranks rows by the search.
 * @param {string} query
 * @returns {(row: Row) => number}
 */
function searchFor(query) {
  const named = findSymbol(query);
  if (named.length) return row => (named.includes(row) ? 0 : Infinity);
  const words = query.toLowerCase().split(/\s+/).filter(Boolean);
  return row => words.reduce((sum, word) => sum + rankByWord(row, word), 0);
}

/** The menus, as positions. -1 stands for any. */
function readMenus() {
  return {
    model: Number(modelMenu.selectedOptions[0].dataset.at ?? -1),
    onlyNew: modelMenu.value.startsWith("new-"),
    stage: stageMenu.selectedIndex - 1,
    subject: subjectMenu.selectedIndex - 1,
  };
}

/**
 * The bits of the stages that a model has.
 * @param {number} model
 */
function readStages(model) {
  let bits = 0;
  // The first option stands for any stage.
  for (const [bit, option] of [...stageMenu.options].slice(1).entries()) {
    if (Number(option.dataset.since) <= model) bits |= 1 << bit;
  }
  return bits;
}

const modelCount = element(modelMenu, "optgroup", HTMLElement).children.length;
const stagesOfModel = Array.from({ length: modelCount }, (_, model) => readStages(model));

/**
 * Whether the menus show a row: "no", "yes", or "extended" for an older one that the model adds to.
 * @param {Row} row
 * @param {ReturnType<typeof readMenus>} menus
 */
function passesMenus(row, { model, onlyNew, stage, subject }) {
  if (subject >= 0 && !row.subjects.includes(subject)) return "no";
  if (model < 0 && stage < 0) return "yes";
  if (row.stages.length === 0) return onlyNew ? "no" : "yes";
  const wanted = stage < 0 ? ~0 : 1 << stage;
  const stagesAt = (/** @type {number} */ at) => row.stages[at] & stagesOfModel[at] & wanted;
  if (model < 0) return stagesOfModel.some((_, at) => stagesAt(at)) ? "yes" : "no";
  if (!stagesAt(model)) return "no";
  if (!onlyNew || !stagesAt(model - 1)) return "yes";
  const gainsStage = stagesAt(model) & ~row.stages[model - 1];
  const gainsOverload = row.overloads.some(cells => cells[model] && !cells[model - 1]);
  return gainsStage || gainsOverload ? "extended" : "no";
}

/** Takes the stages that the chosen model lacks off the menu. */
function offerStages() {
  const { model } = readMenus();
  for (const option of stageMenu.options) {
    option.disabled = model >= 0 && Number(option.dataset.since) > model;
    option.hidden = option.disabled;
  }
  if (stageMenu.selectedOptions[0].disabled) stageMenu.selectedIndex = 0;
}

/**
 * Orders a parent's children by rank, and hides those that have none.
 * @param {Element} parent
 * @param {{node: HTMLElement, rank: number}[]} ranked
 */
function arrange(parent, ranked) {
  for (const { node, rank } of ranked) node.hidden = rank === Infinity;
  const shown = ranked.filter(({ node }) => !node.hidden).sort((a, b) => a.rank - b.rank);
  const current = parent.querySelectorAll(":scope > :not([hidden])");
  const isInOrder = shown.every(({ node }, position) => node === current[position]);
  if (!isInOrder) parent.append(...shown.map(({ node }) => node));
  return shown;
}

/** An entry that a model only extends comes after those that it adds. */
const RANK_BY_MENUS = { no: Infinity, yes: 0, extended: 0.5 };

function update() {
  offerStages();
  const menus = readMenus();
  const search = searchFor(searchBox.value);
  const rankedSections = [];
  for (const { section, rows } of sections) {
    const isChosen = kindButtons.value === "" || kindButtons.value === section.dataset.kind;
    const rankedRows = [];
    for (const row of rows) {
      const passes = isChosen ? passesMenus(row, menus) : "no";
      row.node.classList.toggle("extended", passes === "extended");
      rankedRows.push({ node: row.node, rank: RANK_BY_MENUS[passes] + search(row) });
    }
    const shownRows = arrange(element(section, ".rows", HTMLElement), rankedRows);
    const count = shownRows.filter(({ node }) => !node.matches(".reserved")).length;
    element(section, "h2 small", HTMLElement).textContent = count > 0 ? String(count) : "";
    rankedSections.push({ node: section, rank: shownRows[0]?.rank ?? Infinity });
  }
  const shownSections = arrange(main, rankedSections);
  element(document, "#page-empty", HTMLElement).hidden = shownSections.length > 0;
}

/** @param {URLSearchParams} values */
function setFilters(values) {
  // A value that a filter does not offer leaves it at its first choice.
  kindButtons[0].checked = true;
  for (const [name, filter] of Object.entries(FILTERS)) {
    filter.value = values.get(name) ?? "";
    if (filter instanceof HTMLSelectElement && filter.selectedIndex < 0) filter.selectedIndex = 0;
  }
  update();
}

// == The address and the history ===================================================================

/**
 * The ids of the open entries, the latest last. The address names the latest that is shown.
 * @type {string[]}
 */
let opened = [];

/**
 * The first entry in view, and how far it is from the top of the window. Rows off screen have
 * only a guessed height, so a distance from the top of the page would not lead back to the place.
 */
function scrollPosition() {
  for (const node of main.querySelectorAll("details:not([hidden])")) {
    const { top, bottom } = node.getBoundingClientRect();
    if (bottom > form.offsetHeight) return { id: node.id, top };
  }
  return null;
}

/**
 * Writes the view into the address and the history.
 * @param {"replaceState" | "pushState"} how
 */
function remember(how = "replaceState") {
  const query = new URLSearchParams();
  for (const [name, { value }] of Object.entries(FILTERS)) {
    if (value) query.set(name, value);
  }
  const address = new URL(location.href);
  address.search = query.toString();
  address.hash = opened.findLast(id => !rowsById.get(id)?.node.hidden) ?? "";
  try {
    history[how]({ opened, place: scrollPosition() }, "", address);
  } catch {
    // Browsers refuse this in a sandboxed frame, or when it comes too often. The page works without it.
  }
}

/**
 * @param {HTMLDetailsElement} node
 * @param {boolean} isOpen
 */
function setOpen(node, isOpen) {
  node.open = isOpen;
  opened = opened.filter(id => id !== node.id);
  if (isOpen) opened.push(node.id);
}

function measureBar() {
  main.style.setProperty("--bar", `${form.offsetHeight}px`);
}

/**
 * Opens an entry and scrolls to it. Filters that hide it are cleared.
 * @param {HTMLDetailsElement} node
 */
function reveal(node) {
  if (node.hidden) setFilters(new URLSearchParams());
  setOpen(node, true);
  measureBar();
  node.scrollIntoView();
}

/**
 * Goes to an entry, as a step that Back undoes.
 * @param {HTMLDetailsElement} node
 */
function visit(node) {
  remember();
  const isCurrent = entryAt(location.hash) === node;
  reveal(node);
  remember(isCurrent ? "replaceState" : "pushState");
}

/** @param {string} hash */
const entryAt = hash => rowsById.get(hash.slice(1))?.node;

function followAddress() {
  setFilters(new URLSearchParams(location.search));
  /** @type {{opened: string[], place: ReturnType<typeof scrollPosition>} | null} */
  const saved = history.state;
  if (!saved) {
    const node = entryAt(location.hash);
    if (node) reveal(node);
    remember();
    return;
  }
  // After a reload the page may have other entries.
  opened = saved.opened.filter(id => rowsById.has(id));
  for (const { node } of rowsById.values()) node.open = opened.includes(node.id);
  if (!saved.place) return;
  const first = rowsById.get(saved.place.id)?.node;
  if (!first) return;
  first.scrollIntoView();
  scrollBy(0, first.getBoundingClientRect().top - saved.place.top);
}

// == Events ========================================================================================

form.addEventListener("input", () => {
  update();
  scrollTo(0, Math.min(scrollY, main.offsetTop - form.offsetHeight));
  remember();
});
form.addEventListener("reset", event => {
  event.preventDefault();
  setFilters(new URLSearchParams());
  remember();
});
form.addEventListener("submit", event => {
  event.preventDefault();
  const first = main.querySelector("details:not([hidden])");
  if (first instanceof HTMLDetailsElement) visit(first);
});
main.addEventListener("click", event => {
  if (!(event.target instanceof Element)) return;
  const toggled = event.target.closest("summary")?.parentElement;
  const linked = entryAt(event.target.closest("a")?.hash ?? "");
  if (toggled instanceof HTMLDetailsElement) {
    event.preventDefault();
    setOpen(toggled, !toggled.open);
    remember();
  } else if (linked && !event.ctrlKey && !event.metaKey && !event.shiftKey) {
    event.preventDefault();
    visit(linked);
  }
});
addEventListener("keydown", event => {
  if (event.key !== "/" || event.target === searchBox || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  searchBox.focus({ preventScroll: true });
  searchBox.select();
});
addEventListener("scrollend", () => remember());
addEventListener("popstate", followAddress);
new ResizeObserver(measureBar).observe(form);
history.scrollRestoration = "manual";
followAddress();
