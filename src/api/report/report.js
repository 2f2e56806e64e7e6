// Draws the charts, and caps and filters the long lists. The page reads well without it.
// Words from the store reach it in attributes, and leave it only as text or on a canvas.
"use strict";

const colours = ["#2f6fb0", "#e07b39", "#2a9d78", "#b5509c", "#c9a227", "#56b4e9", "#7b8794", "#c0392b"];
const dashes = [[], [6, 3], [2, 3]];

/** Groups [x, y, series] by series, in order of appearance. */
function bySeries(points) {
  const groups = new Map();
  for (const [x, y, series] of points) {
    if (!groups.has(series)) groups.set(series, []);
    if (x !== null && y !== null) groups.get(series).push({ x, y });
  }
  return [...groups];
}

function shorten(name) {
  const characters = [...name];
  return characters.length > 24 ? characters.slice(0, 23).join("") + "…" : name;
}

function axes(figure, points, names) {
  const axis = (text) => ({
    title: { display: Boolean(text), text },
    grid: { color: "#eef0f3" },
    ticks: {},
    ...(figure.unit && { min: 0, max: 1 }),
  });
  const x = axis(figure.x);
  const y = axis(figure.y);
  if (names) {
    x.type = "category";
    x.grid.display = false;
    x.ticks = { callback: (at) => shorten(names[at]) };
  } else if (figure.log_x) {
    x.type = "logarithmic";
    x.ticks = { maxRotation: 0 };
  } else {
    x.type = "linear";
  }
  if (figure.ranked && names.length > 12) {
    x.ticks.display = false;
    x.title = { display: true, text: "Categories, largest first" };
    if (points[0][1] > 50 * points[points.length - 1][1]) {
      Object.assign(y, { type: "logarithmic", min: 0.5 });
      y.ticks.callback = (count) => (/^10*$/.test(count) ? count.toLocaleString("en") : null);
    }
  }
  return { x, y };
}

function draw(box) {
  if (box.firstChild) return;
  const figure = JSON.parse(box.dataset.figure);
  const points = JSON.parse(box.dataset.points);
  const named = figure.kind === "bar" || points.some(([x]) => typeof x === "string");
  const names = named && [...new Set(points.map(([x]) => String(x)))];
  const datasets = bySeries(points).map(([series, data], i) => ({
    label: String(series ?? figure.y),
    data: named ? data.map(({ x, y }) => ({ x: String(x), y })) : data.sort((a, b) => a.x - b.x),
    borderColor: colours[i % colours.length],
    backgroundColor: colours[i % colours.length],
    borderDash: dashes[Math.floor(i / colours.length) % dashes.length],
    borderWidth: figure.kind === "bar" ? 0 : 2,
    pointRadius: data.length > 30 ? 0 : 3,
    clip: false,
    maxBarThickness: 56,
    ...(figure.ranked && data.length > 150 && { barPercentage: 1, categoryPercentage: 1 }),
  }));
  const seriesCount = datasets.length;
  if (figure.diagonal) {
    const data = [{ x: 0, y: 0 }, { x: 1, y: 1 }];
    datasets.push({ label: "ideal", data, borderColor: "#9aa5b1", borderDash: [4, 4], borderWidth: 1, pointRadius: 0 });
  }
  const canvas = box.appendChild(document.createElement("canvas"));
  canvas.setAttribute("role", "img");
  canvas.setAttribute("aria-label", `${figure.y} by ${figure.x || "category"}`);
  new Chart(canvas, {
    type: figure.kind === "bar" ? "bar" : "line",
    data: { datasets, ...(named && { labels: names }) },
    options: {
      animation: false,
      maintainAspectRatio: false,
      locale: "en",
      interaction: { mode: "nearest", intersect: false, axis: named ? "x" : "xy" },
      scales: axes(figure, points, names),
      plugins: {
        legend: {
          display: seriesCount > 1,
          position: "bottom",
          labels: { boxWidth: 12, filter: (item) => item.datasetIndex < seriesCount },
        },
      },
    },
  });
}

function addControls(list) {
  const items = [...list.querySelectorAll("tbody > tr, article")];
  const cap = Number(list.dataset.cap);
  if (items.length <= cap + 2) return;
  const texts = items.map((item) => item.textContent.toLowerCase());
  const controls = Object.assign(document.createElement("div"), { className: "controls" });
  const count = document.createElement("span");
  const toggle = document.createElement("button");
  const search = Object.assign(document.createElement("input"), {
    type: "search",
    placeholder: `Filter ${list.dataset.noun}`,
  });
  search.setAttribute("aria-label", search.placeholder);
  let expanded = false;

  function update() {
    const wanted = search.value.trim().toLowerCase();
    let matches = 0;
    items.forEach((item, i) => {
      const matching = texts[i].includes(wanted);
      matches += matching;
      item.hidden = !matching || (matches > cap && !expanded);
    });
    const shown = expanded ? matches : Math.min(cap, matches);
    count.textContent = `${shown} of ${matches} ${wanted ? "matching " : ""}${list.dataset.noun}`;
    toggle.textContent = expanded ? "Show fewer" : "Show all";
    toggle.hidden = matches <= cap;
  }

  search.addEventListener("input", update);
  toggle.addEventListener("click", () => {
    expanded = !expanded;
    update();
  });
  controls.append(count, toggle, search);
  list.before(controls);
  update();
}

document.querySelectorAll("[data-cap]").forEach(addControls);

Chart.defaults.color = "#616e7c";
Chart.defaults.font.family = getComputedStyle(document.body).fontFamily;
const charts = [...document.querySelectorAll(".chart")];
const watcher = new IntersectionObserver(
  (entries) => entries.filter((entry) => entry.isIntersecting).forEach((entry) => draw(entry.target)),
  { rootMargin: "600px" },
);
charts.forEach((box) => watcher.observe(box));
addEventListener("beforeprint", () => charts.forEach(draw));
