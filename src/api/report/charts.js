// Draws each .chart from its data-chart: `kind`, the axis titles `x` and `y`, and `points` of
// [x, y, series]. Words from the store leave it only as text or on a canvas.

const palette = ["#2f6fb0", "#e07b39", "#2a9d78", "#b5509c", "#c9a227", "#56b4e9", "#7b8794", "#c0392b"];
const dashes = [[], [6, 3], [2, 3]];
const markers = ["circle", "rect", "triangle", "rectRot", "crossRot", "star"];
const categoryColours = new Map(Object.entries(JSON.parse(document.querySelector("main").dataset.colours)));
const charts = new Map([...document.querySelectorAll(".chart")].map((box) => [box, JSON.parse(box.dataset.chart)]));

// Any other series, such as a model, also keeps one style throughout the page.
const otherSeries = [...new Set([...charts.values()].flatMap(({ points }) => points.map((point) => point[2])))]
  .filter((series) => series !== null && !categoryColours.has(series));

function styleOf(series) {
  const i = Math.max(0, otherSeries.indexOf(series));
  const colour = categoryColours.get(series) ?? palette[i % palette.length];
  return { borderColor: colour, backgroundColor: colour, borderDash: dashes[Math.floor(i / palette.length) % dashes.length] };
}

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

const percent = (share) => `${Number((100 * share).toFixed(1))}%`;

function axes(chart, names) {
  const axis = (name) => ({
    title: { display: Boolean(chart[name]), text: chart[name] },
    grid: { color: "#eef0f3" },
    ticks: chart[`${name}_percent`] ? { callback: percent } : {},
    ...((chart.diagonal || chart[`${name}_whole`]) && { min: 0, max: 1 }),
    ...(chart[`${name}_from_zero`] && { min: 0 }),
    ...(chart[`${name}_counts`] && { ticks: { precision: 0 } }),
  });
  const x = axis("x");
  const y = axis("y");
  // A share cannot pass 100%, though the axis would when the shares are close to it.
  if (chart.y_percent && chart.points.some((point) => point[1] > 0.9)) y.max = 1;
  if (names) {
    x.type = "category";
    x.grid.display = false;
    x.ticks = { callback: (at) => shorten(names[at]), autoSkip: !chart.ranked };
  } else if (chart.log_x) {
    x.type = "logarithmic";
    x.ticks = { maxRotation: 0 };
  } else {
    x.type = "linear";
  }
  if (chart.ranked && names.length > 12) {
    x.ticks.display = false;
    if (chart.points[0][1] > 50 * chart.points.at(-1)[1]) {
      Object.assign(y, { type: "logarithmic", min: 0.5 });
      y.ticks.callback = (count) => (/^10*$/.test(count) ? commas(count) : null);
    }
  }
  return { x, y };
}

function draw(box) {
  if (box.firstChild) return;
  const chart = charts.get(box);
  const named = chart.kind === "bar" || chart.points.some(([x]) => typeof x === "string");
  const names = named && [...new Set(chart.points.map(([x]) => String(x)))];
  const datasets = bySeries(chart.points).map(([series, data], i) => ({
    label: String(series ?? chart.y),
    data: named ? data.map(({ x, y }) => ({ x: String(x), y })) : data.sort((a, b) => a.x - b.x),
    ...styleOf(series),
    ...(chart.ranked && { backgroundColor: data.map(({ x }) => styleOf(x).backgroundColor) }),
    borderWidth: chart.kind === "bar" ? 0 : 2,
    pointRadius: new Set(data.map(({ x }) => x)).size > 30 ? 0 : 3,
    pointStyle: markers[i % markers.length], // for readers who cannot tell the colours apart
    clip: false,
    maxBarThickness: 56,
    ...(chart.ranked && data.length > 60 && { barPercentage: 1, categoryPercentage: 1 }),
  }));
  const seriesCount = datasets.length;
  if (chart.diagonal) {
    const data = [{ x: 0, y: 0 }, { x: 1, y: 1 }];
    datasets.push({ label: "ideal", data, borderColor: "#9aa5b1", borderDash: [4, 4], borderWidth: 1, pointRadius: 0 });
  }
  const label = ({ dataset, parsed }) =>
    `${dataset.label}: ${percent(parsed.y)}${chart.x_percent ? ` at ${percent(parsed.x)}` : ""}`;
  const canvas = box.appendChild(make("canvas"));
  canvas.setAttribute("role", "img");
  canvas.setAttribute("aria-label", `${chart.y} by ${chart.x}`);
  new Chart(canvas, {
    type: chart.kind === "bar" ? "bar" : "line",
    data: { datasets, ...(named && { labels: names }) },
    options: {
      animation: false,
      maintainAspectRatio: false,
      devicePixelRatio: Math.max(2, devicePixelRatio), // so that it prints sharp
      locale: "en",
      interaction: { mode: "nearest", intersect: false, axis: named ? "x" : "xy" },
      scales: axes(chart, names),
      plugins: {
        tooltip: { callbacks: { ...(chart.y_percent && { label }), ...(chart.x_percent && { title: () => "" }) } },
        legend: {
          display: seriesCount > 1,
          position: "bottom",
          labels: { boxWidth: 8, boxHeight: 8, usePointStyle: true, filter: (item) => item.datasetIndex < seriesCount },
        },
      },
    },
  });
}

Chart.defaults.color = "#616e7c";
Chart.defaults.font.family = getComputedStyle(document.body).fontFamily;
const watcher = new IntersectionObserver(
  (entries) => entries.filter((entry) => entry.isIntersecting).forEach((entry) => draw(entry.target)),
  { rootMargin: "600px" },
);
for (const box of charts.keys()) watcher.observe(box);

// These run after lists.js has changed the page's width.
for (const event of ["beforeprint", "afterprint"]) {
  addEventListener(event, () => {
    for (const box of charts.keys()) {
      draw(box);
      Chart.getChart(box.firstChild).resize();
    }
  });
}
