// Strips over one axis of time, with figures for a mouse, a finger and the keyboard. Only the shapes
// stretch and the words are HTML, so a plot fits a phone or a sheet of paper and stays legible.

import { element, shape, time, visible } from "./elements.js";

export const PLOT_WIDTH = 1000;
const KEY_STEPS = {
  ArrowLeft: -1,
  ArrowDown: -1,
  ArrowRight: 1,
  ArrowUp: 1,
  PageDown: -10,
  PageUp: 10,
  Home: Number.NEGATIVE_INFINITY,
  End: Number.POSITIVE_INFINITY,
};

export function upright(name, share) {
  const x = PLOT_WIDTH * share;
  return shape("line", { class: name, x1: x, x2: x, y1: 0, y2: "100%" });
}

function drawStrip({ title, top, height, shapes }) {
  const viewBox = `0 0 ${PLOT_WIDTH} ${height}`;
  return [
    element(
      "div",
      { class: "scale" },
      element("strong", {}, title),
      element("span", {}, `0 to ${top}`),
    ),
    shape("svg", { viewBox, height, preserveAspectRatio: "none" }, shapes),
  ];
}

function drawAxis(from, to) {
  const shares = to > from ? [0, 0.25, 0.5, 0.75, 1] : [];
  const labels = shares.map((share) => element("span", {}, time(from + (to - from) * share)));
  return element("div", { class: "axis" }, labels);
}

function addCursor(plot, readout, stops) {
  const strips = [...plot.querySelectorAll("svg")];
  let current = -1;
  const moveTo = (index) => {
    current = Math.max(0, Math.min(stops.length - 1, index));
    const { share, text } = stops[current];
    for (const strip of strips) {
      strip.querySelector(".cursor")?.remove();
      strip.append(upright("cursor", share));
    }
    readout.textContent = visible(text);
    plot.setAttribute("aria-valuenow", current);
    plot.setAttribute("aria-valuetext", readout.textContent);
  };
  const point = (event) => {
    const box = plot.querySelector(".axis").getBoundingClientRect();
    const distances = stops.map(({ share }) =>
      Math.abs(box.left + box.width * share - event.clientX),
    );
    moveTo(distances.indexOf(Math.min(...distances)));
  };
  plot.addEventListener("pointerdown", point);
  plot.addEventListener("pointermove", point);
  plot.addEventListener("focus", () => moveTo(current));
  plot.addEventListener("keydown", (event) => {
    if (event.key in KEY_STEPS && !event.altKey && !event.metaKey) {
      event.preventDefault();
      moveTo(current + KEY_STEPS[event.key]);
    }
  });
}

// A strip has a title, the figure at its top, a height and shapes, which are PLOT_WIDTH wide. A
// stop is a share of the width and the text to show there. `above` may be an element.
export function drawPlot({ label, above, strips, from, to, stops }) {
  const plot = element(
    "div",
    {
      class: "plot",
      role: "slider",
      tabindex: 0,
      "aria-label": label,
      "aria-valuemin": 0,
      "aria-valuemax": stops.length - 1,
      "aria-valuenow": 0,
    },
    above,
    strips.map(drawStrip),
    drawAxis(from, to),
  );
  const readout = element(
    "p",
    { class: "readout faint" },
    "For figures, point at the chart, tap it or use the arrow keys.",
  );
  addCursor(plot, readout, stops);
  return [plot, readout];
}
