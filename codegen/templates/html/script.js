"use strict";
const form = document.getElementById("page-filters");
const main = document.querySelector("main");
const FIELDS = ["q", "kind", "model", "stage", "subject"];
// These facts name so much else that a search of them would find nearly every entry.
const NOT_SEARCHED = ["Stages", "Shader model", "Reached from", "Lowers to", "Used by", "Link"];

// == What the page says of each entry ==============================================================

// Letter case and punctuation differ between DXC, LLVM and HLSL, so names match without them.
/** @param {string} text */
const squash = text => text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");
/** @param {string} list */
const numbers = list => list.split(" ").filter(Boolean).map(Number);

/** @param {HTMLDetailsElement} node */
function readRow(node) {
  const searched = [...node.querySelectorAll(".doc, pre")];
  const users = [];
  let label = "";
  for (const part of node.querySelector("dl").children) {
    if (part.matches("dt")) label = part.textContent;
    else if (label === "Used by") users.push(...[...part.querySelectorAll("a")].map(link => link.textContent));
    else if (!NOT_SEARCHED.includes(label)) searched.push(part);
  }
  const grid = [...node.querySelectorAll("tr:has(td)")];
  return {
    node,
    users,
    names: node.dataset.names.split(" ").map(squash),
    text: searched.map(part => part.textContent).join(" ").toLowerCase(),
    stages: numbers(node.dataset.stages),
    subjects: numbers(node.dataset.subjects),
    overloads: grid.map(line => [...line.querySelectorAll("td")].map(cell => cell.matches(".yes"))),
  };
}
/** @typedef {ReturnType<typeof readRow>} Row */

const sections = [...main.children].map(section => ({
  section,
  rows: [...section.querySelectorAll("details")].map(readRow),
}));
const rowsById = new Map(sections.flatMap(({ rows }) => rows).map(row => [row.node.id, row]));

// A type is not called, so it counts as being wherever the ops that use it are.
for (const row of rowsById.values()) {
  for (const user of row.users.map(name => rowsById.get(name)).filter(Boolean)) {
    row.stages = user.stages.map((stages, at) => stages | row.stages[at]);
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
    const called = ofClass.filter(({ node }) => node.dataset.names.split(" ").includes(opcode));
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
  const name = squash(word);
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
    model: Number(form.model.selectedOptions[0].dataset.at ?? -1),
    onlyNew: form.model.value.startsWith("new-"),
    stage: form.stage.selectedIndex - 1,
    subject: form.subject.selectedIndex - 1,
  };
}

/** The bits of the stages that each model has. */
const stagesOfModel = [...form.model.querySelector("optgroup").children].map((_, model) =>
  [...form.stage.options].slice(1).reduce((bits, option, at) => bits | (option.dataset.since <= model) << at, 0));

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
  for (const option of form.stage.options) {
    option.hidden = option.disabled = model >= 0 && option.dataset.since > model;
  }
  if (form.stage.selectedOptions[0].disabled) form.stage.selectedIndex = 0;
}

/**
 * Orders a parent's children by rank, and hides those that have none.
 * @param {Element} parent
 * @param {{node: HTMLElement, rank: number}[]} ranked
 */
function arrange(parent, ranked) {
  for (const { node, rank } of ranked) node.hidden = rank === Infinity;
  const shown = ranked.filter(({ node }) => !node.hidden).sort((a, b) => a.rank - b.rank);
  const now = [...parent.children].filter(node => !node.hidden);
  if (shown.some(({ node }, at) => node !== now[at])) parent.append(...shown.map(({ node }) => node));
  return shown;
}

function update() {
  offerStages();
  const menus = readMenus();
  const search = searchFor(form.q.value);
  const shown = arrange(main, sections.map(({ section, rows }) => {
    const isChosen = ["", section.dataset.kind].includes(form.kind.value);
    const shown = arrange(section.querySelector(".rows"), rows.map(row => {
      const passes = isChosen ? passesMenus(row, menus) : "no";
      row.node.classList.toggle("extended", passes === "extended");
      return { node: row.node, rank: { no: Infinity, yes: 0, extended: 0.5 }[passes] + search(row) };
    }));
    section.querySelector("h2 small").textContent = shown.filter(({ node }) => !node.matches(".reserved")).length || "";
    return { node: section, rank: shown[0]?.rank ?? Infinity };
  }));
  document.getElementById("page-empty").hidden = shown.length > 0;
}

/** @param {URLSearchParams} values */
function setFilters(values) {
  form.kind[0].checked = true;
  for (const name of FIELDS) {
    form[name].value = values.get(name) ?? "";
    if (form[name].selectedIndex < 0) form[name].selectedIndex = 0;
  }
  update();
}

// == The address and the history ===================================================================

/** The entries that are open and shown, the latest last. The address names that one. */
let opened = [];

/**
 * The first entry in view, and how far it is from the top of the window. Rows off screen have
 * only a guessed height, so a distance from the top of the page would not lead back to the place.
 */
function place() {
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
  const address = new URL(location);
  address.search = new URLSearchParams(FIELDS.map(name => [name, form[name].value]).filter(pair => pair[1]));
  address.hash = opened.findLast(id => !rowsById.get(id).node.hidden) ?? "";
  // Browsers refuse this in a sandboxed frame, or when it comes too often.
  try { history[how]({ opened, place: place() }, "", address); } catch { /* The page works without it. */ }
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
  const first = rowsById.get(saved.place?.id)?.node;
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
  if (first) visit(first);
});
main.addEventListener("click", event => {
  const summary = event.target.closest("summary");
  const linked = entryAt(event.target.closest("a")?.hash ?? "");
  if (summary) {
    event.preventDefault();
    setOpen(summary.parentElement, !summary.parentElement.open);
    remember();
  } else if (linked && !event.ctrlKey && !event.metaKey && !event.shiftKey) {
    event.preventDefault();
    visit(linked);
  }
});
addEventListener("keydown", event => {
  if (event.key !== "/" || event.target === form.q || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  form.q.focus({ preventScroll: true });
  form.q.select();
});
addEventListener("scrollend", () => remember());
addEventListener("popstate", followAddress);
new ResizeObserver(measureBar).observe(form);
history.scrollRestoration = "manual";
followAddress();
