"use strict";
const form = document.getElementById("page-filters");
const main = document.querySelector("main");
const FIELDS = ["q", "kind", "model", "stage", "subject"];

// Letter case and punctuation differ between DXC, LLVM and HLSL, so names match without them.
/** @param {string} text */
const squash = text => text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");
/** @param {string} list */
const numbers = list => list.split(" ").filter(Boolean).map(Number);

const sections = [...main.children].map(section => ({
  section,
  rows: [...section.querySelectorAll("details")].map(node => ({
    node,
    names: node.dataset.names.split(" ").map(squash),
    text: [...node.querySelectorAll(".doc, pre, code")].map(part => part.textContent).join(" ").toLowerCase(),
    stages: numbers(node.dataset.stages),
    subjects: numbers(node.dataset.subjects),
  })),
}));
/** @typedef {typeof sections[0]["rows"][0]} Row */

/**
 * How well a row fits one word of the search; lower is better.
 * @param {Row} row
 * @param {string} word
 */
function rank(row, word) {
  const name = squash(word);
  if (name && row.names.includes(name)) return 0;
  if (/^-?\d+$/.test(word) && row.node.matches(".op, .reserved")) return Infinity;
  if (name && row.names.some(known => known.startsWith(name))) return 1;
  if (name && row.names.some(known => known.includes(name))) return 2;
  return row.text.includes(word) ? 3 : Infinity;
}

/** @param {Row} row */
function passesMenus(row) {
  const [model, stage, subject] = [form.model, form.stage, form.subject].map(menu => menu.selectedIndex - 1);
  if (subject >= 0 && !row.subjects.includes(subject)) return false;
  if (model < 0 && stage < 0) return true;
  const wanted = stage < 0 ? ~0 : 1 << stage;
  return row.stages.some((stages, at) => (model < 0 || at === model) && stages & wanted);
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
  const words = form.q.value.toLowerCase().split(/\s+/).filter(Boolean);
  const shown = arrange(main, sections.map(({ section, rows }) => {
    const isChosen = ["", section.dataset.kind].includes(form.kind.value);
    const shown = arrange(section.querySelector(".rows"), rows.map(row => ({
      node: row.node,
      rank: isChosen && passesMenus(row) ? words.reduce((sum, word) => sum + rank(row, word), 0) : Infinity,
    })));
    section.querySelector("h2 small").textContent = shown.filter(({ node }) => !node.matches(".reserved")).length || "";
    return { node: section, rank: shown[0]?.rank ?? Infinity };
  }));
  document.getElementById("page-empty").hidden = shown.length > 0;
}

/**
 * Keeps the filters in the address, so that a view can be shared.
 * @param {string} hash
 */
function remember(hash) {
  const address = new URL(location);
  address.search = new URLSearchParams(FIELDS.map(name => [name, form[name].value]).filter(pair => pair[1]));
  address.hash = hash;
  // Browsers refuse this in a sandboxed frame, or when it comes too often.
  try { history.replaceState(null, "", address); } catch { /* The page works without it. */ }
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

/** @param {string} hash */
function reveal(hash) {
  const node = document.getElementById(hash.slice(1));
  if (!node?.matches("details")) return;
  if (node.hidden) {
    setFilters(new URLSearchParams());
    if (location.hash === hash) remember(hash);
  }
  node.open = true;
  node.scrollIntoView();
}

function followAddress() {
  setFilters(new URLSearchParams(location.search));
  reveal(location.hash);
}

form.addEventListener("input", () => {
  update();
  remember("");
  scrollTo(0, Math.min(scrollY, main.offsetTop - form.offsetHeight));
});
form.addEventListener("reset", event => {
  event.preventDefault();
  setFilters(new URLSearchParams());
  remember("");
});
form.addEventListener("submit", event => {
  event.preventDefault();
  const first = main.querySelector("details:not([hidden])");
  if (first) location.hash = first.id;
});
// A link to the address that is already current changes no hash.
main.addEventListener("click", ({ target }) => target.hash === location.hash && reveal(target.hash));
addEventListener("hashchange", followAddress);
addEventListener("keydown", event => {
  if (event.key !== "/" || event.target === form.q) return;
  event.preventDefault();
  form.q.focus();
  form.q.select();
});
followAddress();
