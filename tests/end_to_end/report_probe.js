// report_test.cpp runs this beside frames that hold a report. It uses each frame as a reader would,
// and leaves what it saw as the body.
function probe(frame) {
  const page = frame.document;
  const all = (selector) => [...page.querySelectorAll(selector)];
  const visible = (selector) => all(selector).filter((element) => element.offsetParent);
  const read = (selector) => visible(selector).map((element) => element.textContent.trim());
  const press = (section, name) => {
    const button = visible(`${section} button`).find(({ textContent }) => textContent === name);
    if (!button) throw new Error(`${section} has no button "${name}"`);
    button.click();
  };
  const seen = { width: frame.innerWidth };

  seen.count = read("#categories .count")[0];
  press("#categories", "F1");
  seen.rising = read("#categories td[data-label=F1]").join("\n");
  press("#categories", "F1");
  seen.falling = read("#categories td[data-label=F1]").join("\n");
  press("#experiments", "size");
  seen.sizes = read("#experiments td[data-label=size]").join(" ");
  press("#categories", "Show all");
  seen.expanded = read("#categories tbody th").length;
  seen.stacked = page.querySelector("#categories .list").classList.contains("stacked");

  const keys = () => read("#confusions .key bdi").sort((a, b) => parseInt(a) - parseInt(b)).join("\n");
  seen.closed = keys();
  press("#confusions", "Show texts");
  seen.opened = keys();
  press("#confusions", "Texts");
  press("#confusions", "Texts");
  seen.openedAfterSorting = keys();
  press("#confusions", "Hide texts");
  seen.closedAgain = keys();
  press("#mistakes", "Show 30");
  seen.cut = read("#mistakes .count").at(-1);

  all(".chart").forEach((box) => frame.draw(box));
  const drawn = all(".chart canvas").map((canvas) => frame.Chart.getChart(canvas).data);
  const bars = drawn[0].datasets[0];
  const lines = drawn.at(-1).datasets;
  seen.charts = drawn.length;
  seen.bars = bars.data.length;
  seen.series = lines.map(({ label, data }) => `${label}:${data.map((point) => point.y)}`).join("\n");
  const asCss = (colour) => Object.assign(new Option().style, { background: colour }).background;
  const swatches = all(".category").filter((name) => name.textContent === "c3");
  seen.coloursOfC3 = new Set([
    ...swatches.map((name) => name.firstChild.style.background),
    asCss(bars.backgroundColor[drawn[0].labels.indexOf("c3")]),
    asCss(lines.at(-1).borderColor),
  ]).size;
  seen.marks = all("article p:not(.verdict) mark").length;
  seen.intruders = all("img, main script, [onerror]").length;

  // With everything open, nothing may reach past the right edge or need scrolling sideways.
  visible("button").filter((button) => button.textContent.startsWith("Show ") && button.textContent !== "Show fewer")
    .forEach((button) => button.click());
  seen.cutOff = [page.documentElement, ...visible(".list, canvas, td, th, p")]
    .filter((box) => box.getBoundingClientRect().right > frame.innerWidth || box.scrollWidth > box.clientWidth + 1)
    .map((box) => box.outerHTML.slice(0, 120))
    .join("\n");

  const search = page.querySelector("#categories input");
  search.value = "ONERROR";
  search.dispatchEvent(new Event("input"));
  seen.filtered = read("#categories tbody th").join("\n");
  return seen;
}

addEventListener("load", () => {
  const seen = [frames[0], frames[1]].map(probe);
  document.documentElement.textContent = `SEEN${encodeURIComponent(JSON.stringify(seen))}SEEN`;
});
