// The timeline: four panels over one axis of time, and the collections that are marked in it.

import {
  code,
  count,
  element,
  faint,
  figureCell,
  nameCell,
  shape,
  size,
  table,
  time,
} from "./elements.js";

const WIDTH = 1100;
const LEFT = 124;
const RIGHT = 8;
const TOP = 20;
const GAP = 14;
const HEAP_PARTS = ["pinned", "large", "gen2", "gen1", "gen0"];
const LABELS = { rss: "RSS", large: "large objects" };
const PANELS = [
  { title: "Promoted", height: 64, format: size, keys: ["promoted", "kept"], draw: drawBars },
  { title: "Pause", height: 30, format: time, keys: ["pause"], draw: drawBars },
  { title: "Heap", height: 50, format: size, keys: ["heap"], draw: drawHeap },
  { title: "RSS", height: 30, format: size, keys: ["rss"], draw: drawBars },
];

function leftOf(index, slices) {
  return LEFT + ((WIDTH - LEFT - RIGHT) * index) / slices.length;
}

// One path with a bar for each slice. heightOf gives null for no bar.
function bars(name, slices, base, heightOf) {
  const width = leftOf(1, slices) - LEFT;
  const pieces = slices.map((slice, index) => {
    const height = heightOf(slice);
    return height
      ? `M${leftOf(index, slices)} ${base}v${-Math.max(height, 1)}h${width}V${base}z`
      : "";
  });
  return shape("path", { class: name, d: pieces.join("") });
}

function drawBars(panel, slices, base, scale) {
  return [
    panel.keys.map((key) => bars(key, slices, base, (slice) => slice[key] * scale)),
    panel.keys.includes("kept") &&
      bars("spike", slices, base, (slice) => slice.spike && (slice.kept ?? slice.promoted) * scale),
  ];
}

// Each part is drawn with those below it as one bar, and the taller ones first.
function drawHeap(_panel, slices, base, scale) {
  const stacked = HEAP_PARTS.map((key, index) => {
    const parts = HEAP_PARTS.slice(0, index + 1);
    return bars(
      key,
      slices,
      base,
      (slice) => slice[key] && parts.reduce((sum, part) => sum + slice[part], 0) * scale,
    );
  });
  return [bars("heap", slices, base, (slice) => slice.heap * scale), stacked.reverse()];
}

function drawPanels(slices) {
  const shapes = [];
  let base = TOP - GAP;
  for (const panel of PANELS) {
    const top = Math.max(...slices.flatMap((slice) => panel.keys.map((key) => slice[key])));
    if (top > 0) {
      base += GAP + panel.height;
      shapes.push(
        [base, base - panel.height].map((y) =>
          shape("line", { x1: LEFT, x2: WIDTH - RIGHT, y1: y, y2: y }),
        ),
        shape(
          "text",
          { x: LEFT - 6, y: base - panel.height + 4, "text-anchor": "end" },
          panel.format(top),
        ),
        shape("text", { x: LEFT - 6, y: base, "text-anchor": "end" }, "0"),
        shape("text", { class: "title", x: 0, y: base - panel.height / 2 + 4 }, panel.title),
        panel.draw(panel, slices, base, panel.height / top),
      );
    }
  }
  return { shapes, bottom: base };
}

function drawCaptures(timeline, bottom) {
  return timeline.slices.map((slice, index) => {
    const x = leftOf(index + 0.5, timeline.slices);
    const own =
      slice.first <= timeline.captured &&
      timeline.captured <= slice.last &&
      timeline.captured !== null;
    const anchor = x > WIDTH / 2 ? "end" : "start";
    const label = own ? `collection ${count(timeline.captured)}, captured here ▾` : "▾";
    return (
      slice.captured && [
        shape("line", { class: "captured", x1: x, x2: x, y1: TOP - 5, y2: bottom }),
        shape(
          "text",
          {
            class: "captured-label",
            x: x + (anchor === "end" ? 3 : -3),
            y: 12,
            "text-anchor": anchor,
          },
          label,
        ),
      ]
    );
  });
}

function drawAxis(timeline, bottom) {
  const anchors =
    timeline.to_us > timeline.from_us ? ["start", "middle", "middle", "middle", "end"] : [];
  return anchors.map((anchor, index) => {
    const share = index / (anchors.length - 1);
    const x = LEFT + (WIDTH - LEFT - RIGHT) * share;
    const at = timeline.from_us + (timeline.to_us - timeline.from_us) * share;
    return shape("text", { x, y: bottom + 15, "text-anchor": anchor }, time(at));
  });
}

function describeSlice(slice) {
  const figures = ["promoted", "kept", "pause", "heap", ...HEAP_PARTS.toReversed(), "rss"]
    .filter((key) => slice[key])
    .map((key) => `${LABELS[key] ?? key} ${key === "pause" ? time(slice[key]) : size(slice[key])}`);
  let which = "No collection";
  if (slice.first !== null) {
    which =
      slice.first === slice.last
        ? `Collection ${count(slice.first)}`
        : `Collections ${count(slice.first)} to ${count(slice.last)}, at most`;
  }
  return `${which}: ${figures.join(", ")}`;
}

function drawChart(timeline) {
  const { slices } = timeline;
  const { shapes, bottom } = drawPanels(slices);
  const cursor = shape("line", { class: "cursor", x1: -1, x2: -1, y1: TOP, y2: bottom });
  const chart = shape(
    "svg",
    { viewBox: `0 0 ${WIDTH} ${bottom + 20}`, role: "img", "aria-label": "Collections over time" },
    shapes,
    drawCaptures(timeline, bottom),
    drawAxis(timeline, bottom),
    cursor,
  );
  const readout = element("p", { class: "readout faint" }, "Point at the chart for its figures.");
  chart.addEventListener("pointermove", (event) => {
    const box = chart.getBoundingClientRect();
    const x = ((event.clientX - box.left) * WIDTH) / box.width;
    const slice = slices[Math.floor(((x - LEFT) * slices.length) / (WIDTH - LEFT - RIGHT))];
    if (slice) {
      cursor.setAttribute("x1", x);
      cursor.setAttribute("x2", x);
      readout.textContent = describeSlice(slice);
    }
  });
  const legend = ["promoted", "kept", "spike", ...HEAP_PARTS.toReversed()]
    .filter((key) => slices.some((slice) => slice[key]))
    .map((key) => element("span", { class: key }, LABELS[key] ?? key));
  return element(
    "div",
    { class: "card" },
    element("div", { class: "legend" }, legend),
    element("div", { class: "scrolls" }, chart),
    readout,
  );
}

function drawMarks(marks) {
  const rows = marks.map((mark) => {
    const what = [mark.spike && "spike", mark.captured && "captured"].filter(Boolean).join(", ");
    const figures = [
      time(mark.time_ms === null ? null : mark.time_ms * 1000),
      `gen${mark.gen}`,
      size(mark.promoted_bytes),
      size(mark.kept_bytes),
      time(mark.pause_us),
      size(mark.heap_bytes),
      size(mark.rss_bytes),
    ];
    return element(
      "tr",
      {},
      nameCell(count(mark.number), element("span", { class: "tag" }, what)),
      figures.map(figureCell),
    );
  });
  const headings = ["Collection", "Time", "Generation", "Promoted", "Kept", "Pause", "Heap", "RSS"];
  return element("div", { class: "card scrolls" }, table(headings, rows));
}

// Beside findings, the chart is enough at first sight.
export function drawTimeline(timeline, alone) {
  if (timeline.slices.length === 0) {
    return faint("No collection is on record.");
  }
  const details = [
    timeline.notes.map((note) => element("p", {}, note)),
    timeline.flags &&
      element("p", { class: "advice" }, code(`genaware run${timeline.flags} -- COMMAND`)),
    timeline.marks.length > 0 && drawMarks(timeline.marks),
  ];
  const summary = element("summary", { class: "faint" }, "Spikes, captures and growth");
  return [
    drawChart(timeline),
    timeline.cost && element("p", {}, timeline.cost),
    alone ? details : element("details", {}, summary, details),
  ];
}
