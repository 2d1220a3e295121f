// The verdict's sections: what each holder had over time, stacked, and the holders by verdict.

import { drawCards } from "./chain.js";
import { code, element, faint, shape, size, time } from "./elements.js";
import { drawPlot, PLOT_WIDTH } from "./plot.js";

const STACK_HEIGHT = 220;
const HOLDER_SECTIONS = [
  ["leak", "What to fix"],
  ["undecided", "Too early to tell"],
  ["churn", "Churn"],
  ["bounded", "Holders that do not leak"],
];

// What leaks lies on top, where its rise disturbs no other band.
function listBands(chart) {
  const holders = chart.holders.map((holder, index) => ({
    ...holder,
    look: holder.verdict === "leak" ? `leak band${index % 2}` : `band${index}`,
  }));
  const rest = chart.live.map((live, at) =>
    Math.max(0, live - holders.reduce((sum, holder) => sum + holder.bytes[at], 0)),
  );
  return [{ name: "all others", look: "others", bytes: rest }, ...holders.toReversed()];
}

function drawStack(chart) {
  const bands = listBands(chart);
  const end = chart.times.at(-1) || 1;
  const peak = Math.max(...chart.live, 1);
  const line = (levels) =>
    levels.map(
      (level, at) => `${(PLOT_WIDTH * chart.times[at]) / end},${STACK_HEIGHT * (1 - level / peak)}`,
    );
  let floor = chart.times.map(() => 0);
  const areas = bands.map((band) => {
    const below = floor;
    floor = below.map((level, at) => level + band.bytes[at]);
    const points = [...line(floor), ...line(below).reverse()].join(" ");
    const title = shape("title", {}, `${band.name}: ${size(band.bytes.at(-1))} at the end`);
    return shape("polygon", { class: band.look, points }, title);
  });
  const topDown = bands.toReversed();
  const stops = chart.times.map((when, at) => {
    const figures = topDown.map((band) => `${band.name} ${size(band.bytes[at])}`);
    return { share: when / end, text: `At ${time(when)}: ${figures.join(", ")}` };
  });
  const legend = topDown.map((band) => element("span", { class: band.look }, code(band.name)));
  return element(
    "div",
    { class: "card chart stack" },
    element("div", { class: "legend" }, legend),
    drawPlot({
      label: "Live bytes by holder, over time",
      strips: [{ title: "Live", top: size(peak), height: STACK_HEIGHT, shapes: areas }],
      from: 0,
      to: end,
      stops,
    }),
    faint(chart.caption),
  );
}

// Each is an id, a heading and the content.
export function listLeakSections(leaks) {
  if (!leaks) {
    return [];
  }
  const holders = HOLDER_SECTIONS.map(([verdict, heading]) => {
    const cards = leaks.holders.filter((holder) => holder.verdict === verdict);
    return [verdict, heading, cards.length > 0 && drawCards(cards, 3, code)];
  });
  const charts = leaks.charts.length > 0 && leaks.charts.map(drawStack);
  return [["holders", "Holders over time", charts], ...holders];
}
