// Sorts, caps, filters and lays out the lists. Without it, the page shows every row in full.
// Words from the store leave it only as text.
"use strict";

const make = (tag, properties) => Object.assign(document.createElement(tag), properties);
const commas = (count) => count.toLocaleString("en");
const collator = new Intl.Collator(undefined, { numeric: true });

/** A list's items: its articles, its rows, or the bodies of a table whose rows open. */
function itemsOf(list) {
  const table = list.querySelector(":scope > table");
  if (!table) return [...list.children];
  return table.querySelector(".detail") ? [...table.tBodies] : [...table.tBodies[0].rows];
}

const rowOf = (item) => item.rows?.[0] ?? item;

/** A number for a cell such as "1,250" or "97.5%", else its text, or null if it is empty. */
function sortKey(cell) {
  const text = cell.textContent.trim();
  const number = cell.classList.contains("number") ? parseFloat(text.replaceAll(",", "")) : NaN;
  return Number.isNaN(number) ? text || null : number;
}

/** Empty cells come last in either direction. */
function compareKeys(a, b, direction) {
  if (a === null || b === null) return (a === null) - (b === null);
  return direction * (typeof a === "number" && typeof b === "number" ? a - b : collator.compare(a, b));
}

function addSorting(list, headings, sorted) {
  const items = itemsOf(list);
  headings.forEach((heading, column) => {
    const name = heading.textContent;
    if (!name) return;
    for (const item of items) rowOf(item).cells[column].dataset.label = name;
    if (items.length < 2) return;
    const button = make("button");
    button.append(...heading.childNodes);
    heading.append(button);
    button.addEventListener("click", () => {
      const direction = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
      headings.forEach((other) => other.removeAttribute("aria-sort"));
      heading.setAttribute("aria-sort", direction > 0 ? "ascending" : "descending");
      const keyed = items.map((item) => [sortKey(rowOf(item).cells[column]), item]);
      keyed.sort(([a], [b]) => compareKeys(a, b, direction));
      keyed.forEach(([, item]) => item.parentNode.append(item));
      sorted();
    });
  });
}

/** A click on the row before `detail`, or on its button, opens and closes it. */
function addOpening(detail) {
  const row = detail.previousElementSibling;
  const button = row.querySelector(".action").appendChild(make("button"));
  const show = (open) => {
    detail.hidden = !open;
    button.textContent = open ? "Hide texts" : "Show texts";
    button.setAttribute("aria-expanded", open);
  };
  row.classList.add("opens");
  row.addEventListener("click", () => show(detail.hidden));
  show(false);
}

/** Returns a function that hides the items beyond the cap, and those that the filter leaves out. */
function addControls(list) {
  const { cap, noun, total, print } = list.dataset;
  const held = itemsOf(list).length;
  if (held <= Number(cap) + 2) return () => {};
  const all = Number(total?.replaceAll(",", "") ?? held);
  // The texts inside a row that opens are left out, or a label's name would match most rows.
  const texts = new Map(itemsOf(list).map((item) => [item, rowOf(item).textContent.toLowerCase()]));
  const count = make("span", { className: "count" });
  const toggle = make("button");
  const search = make("input", { type: "search", placeholder: `Filter ${noun}` });
  search.setAttribute("aria-label", search.placeholder);
  let expanded = false;

  function update() {
    const wanted = search.value.trim().toLowerCase();
    const whole = expanded || (isPrinting() && held <= Number(print));
    let matches = 0;
    for (const item of itemsOf(list)) {
      const matching = texts.get(item).includes(wanted);
      matches += matching;
      item.hidden = !matching || (matches > cap && !whole);
    }
    const shown = commas(whole ? matches : Math.min(cap, matches));
    const among = all > held ? `, among the first ${commas(held)} of ${commas(all)}` : "";
    count.textContent = wanted
      ? `${shown} of ${commas(matches)} ${noun} that match “${search.value.trim()}”${among}`
      : `${shown} of ${commas(all)} ${noun}`;
    toggle.textContent = expanded ? "Show fewer" : all > held && !wanted ? `Show ${commas(held)}` : "Show all";
    toggle.hidden = matches <= cap;
  }

  search.addEventListener("input", update);
  toggle.addEventListener("click", () => {
    expanded = !expanded;
    update();
  });
  if (list.previousElementSibling?.matches("p.count")) list.previousElementSibling.remove();
  const controls = make("div", { className: "controls" });
  controls.append(count, toggle, search);
  list.before(controls);
  return update;
}

const isPrinting = () => document.documentElement.classList.contains("printing");

/** A table that is wider than the page is stacked: each row becomes a block of named cells. */
function fit(list) {
  list.classList.remove("stacked");
  list.classList.toggle("stacked", list.scrollWidth > list.clientWidth);
}

// A name such as lost_or_stolen_card may then break between its words, and not widen its table.
for (const name of document.querySelectorAll(".category bdi")) {
  const words = name.textContent.match(/[^_./]*[_./]|[^_./]+/g) ?? [];
  if (words.length > 1) name.replaceChildren(...words.flatMap((word) => [word, make("wbr")]));
}

const layouts = [...document.querySelectorAll(".list")].map((list) => {
  const cap = addControls(list);
  const layOut = () => {
    cap();
    fit(list);
  };
  addSorting(list, [...list.querySelectorAll("thead th")], cap);
  list.querySelectorAll(".detail").forEach(addOpening);
  // Other rows may be wider. These listeners run after those of the controls and the cells.
  for (const event of ["click", "input"]) {
    list.addEventListener(event, () => fit(list));
    if (list.previousElementSibling?.matches(".controls"))
      list.previousElementSibling.addEventListener(event, () => fit(list));
  }
  return layOut;
});
const layOutLists = () => layouts.forEach((layOut) => layOut());

/** The class gives the page the width of paper, so that tables and charts can be fitted to it. */
function setPrinting(printing) {
  document.documentElement.classList.toggle("printing", printing);
  layOutLists();
}

layOutLists();
addEventListener("resize", layOutLists);
addEventListener("beforeprint", () => setPrinting(true));
addEventListener("afterprint", () => setPrinting(false));

// In a notebook's frame, following a link to "#name" would load the notebook into the frame.
for (const link of document.querySelectorAll("nav a")) {
  link.addEventListener("click", (event) => {
    if (location.href !== "about:srcdoc") return;
    event.preventDefault();
    document.querySelector(link.getAttribute("href")).scrollIntoView();
  });
}
