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
import { drawPlot, PLOT_WIDTH, upright } from "./plot.js";

const HEAP_PARTS = ["pinned", "large", "gen2", "gen1", "gen0"];
const LABELS = { rss: "RSS", large: "large objects" };
const PANELS = [
  { title: "Promoted", height: 64, format: size, keys: ["promoted", "kept"], draw: drawBars },
  { title: "Pause", height: 34, format: time, keys: ["pause"], draw: drawBars },
  { title: "Heap", height: 50, format: size, keys: ["heap"], draw: drawHeap },
  { title: "RSS", height: 34, format: size, keys: ["rss"], draw: drawBars },
];

// One path with a bar for each slice. heightOf gives null for no bar.
function bars(name, slices, base, heightOf) {
  const width = PLOT_WIDTH / slices.length;
  const pieces = slices.map((slice, index) => {
    const height = heightOf(slice);
    return height ? `M${index * width} ${base}v${-height}h${width}V${base}z` : "";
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

function middleOf(index, slices) {
  return (index + 0.5) / slices.length;
}

function listStrips(slices) {
  return PANELS.flatMap((panel) => {
    const top = Math.max(...slices.flatMap((slice) => panel.keys.map((key) => slice[key])));
    if (top <= 0) {
      return [];
    }
    const shapes = [
      slices.map((slice, index) => slice.captured && upright("captured", middleOf(index, slices))),
      panel.draw(panel, slices, panel.height, panel.height / top),
    ];
    return { ...panel, top: panel.format(top), shapes };
  });
}

// The label of the dump's own collection has a line to itself, above the marks.
function drawCaptures({ slices, captured }) {
  const marks = slices.flatMap((slice, index) => {
    if (!slice.captured) {
      return [];
    }
    const own = captured !== null && slice.first <= captured && captured <= slice.last;
    const nodes = [
      own &&
        element(
          "span",
          { class: "captured-label" },
          `collection ${count(captured)}, captured here`,
        ),
      element("span", { class: "captured-mark" }),
    ].filter(Boolean);
    for (const node of nodes) {
      node.style.setProperty("--at", `${100 * middleOf(index, slices)}%`);
    }
    return nodes;
  });
  return marks.length > 0 && element("div", { class: "captures" }, marks);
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
  const marks = ["spike", "captured"].filter((key) => slice[key]);
  return `${which}: ${[...figures, ...marks].join(", ")}`;
}

// The cursor skips the slices in which nothing happened.
function listStops(slices) {
  const levels = (slice) => `${slice?.heap} ${slice?.rss}`;
  return slices.flatMap((slice, index) =>
    slice.first !== null || levels(slice) !== levels(slices[index - 1])
      ? { share: middleOf(index, slices), text: describeSlice(slice) }
      : [],
  );
}

function drawChart(timeline) {
  const { slices } = timeline;
  const legend = ["promoted", "kept", "spike", ...HEAP_PARTS.toReversed(), "captured"]
    .filter((key) => slices.some((slice) => slice[key]))
    .map((key) => element("span", { class: key }, LABELS[key] ?? key));
  return element(
    "div",
    { class: "card chart" },
    element("div", { class: "legend" }, legend),
    drawPlot({
      label: "Collections over time",
      above: drawCaptures(timeline),
      strips: listStrips(slices),
      from: timeline.from_us,
      to: timeline.to_us,
      stops: listStops(slices),
    }),
  );
}

function drawMark(mark, longest) {
  const tags = [
    mark.spike && "spike",
    mark.captured && "captured",
    mark.number === longest?.number && "longest pause",
  ];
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
    nameCell(
      count(mark.number),
      tags.map((tag) => tag && element("span", { class: "tag" }, tag)),
    ),
    figures.map(figureCell),
  );
}

function drawMarks({ marks, longest_pause: longest }) {
  const rows = [...marks.filter((mark) => mark.number !== longest?.number), longest]
    .filter(Boolean)
    .sort((a, b) => a.number - b.number)
    .map((mark) => drawMark(mark, longest));
  const headings = ["Collection", "Time", "Generation", "Promoted", "Kept", "Pause", "Heap", "RSS"];
  return rows.length > 0 && element("div", { class: "card" }, table(headings, rows));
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
    drawMarks(timeline),
  ];
  const summary = element(
    "summary",
    { class: "faint" },
    "Spikes, captures, the longest pause and growth",
  );
  return [
    drawChart(timeline),
    timeline.cost && element("p", {}, timeline.cost),
    timeline.slices.some((slice) => slice.captured && slice.pause) &&
      faint("A pause here is the collector's alone, without the time that a capture adds to it."),
    alone ? details : element("details", {}, summary, details),
  ];
}
