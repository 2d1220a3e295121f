// Samples: a flame graph with the outermost frames on top, and tables of methods.

import {
  button,
  code,
  count,
  counted,
  element,
  faint,
  figureCell,
  nameCell,
  percent,
  shareCell,
  size,
  table,
  time,
  visible,
} from "./elements.js";

// Of the graph's width. Narrower frames appear when their caller is zoomed into.
const NARROWEST_FRAME = 0.001;
const ROOM_FOR_NAMESPACE = 0.4;
const FRAMEWORK_FRAME = /^(System\.|Microsoft\.|Interop[.+]|[([])/;

function inUnit(unit, value) {
  if (unit === "bytes") {
    return size(value);
  }
  return unit === "nanoseconds" ? time(value / 1000) : count(value);
}

function withoutNamespace(method) {
  return method.replace(/^(\w+\.)+(?=[^.]+\.[^.])/, "");
}

// A frame comes after its caller, and after its larger siblings.
function growFlame(profile) {
  const root = { name: "all", value: profile.value, samples: profile.samples, callees: [] };
  const byId = new Map([[null, root]]);
  for (const frame of profile.frames) {
    const node = { ...frame, above: byId.get(frame.caller), callees: [] };
    node.above.callees.push(node);
    byId.set(frame.id, node);
  }
  return root;
}

// Each is a frame, its row, and its left edge and width as parts of the graph's.
function layOutFlame(focus) {
  const callers = [];
  for (let node = focus.above; node; node = node.above) {
    callers.unshift(node);
  }
  const boxes = [{ node: focus, row: callers.length, left: 0, width: 1 }];
  for (const box of boxes) {
    let left = box.left;
    for (const node of box.node.callees) {
      const width = node.value / focus.value;
      if (width >= NARROWEST_FRAME) {
        boxes.push({ node, row: box.row + 1, left, width });
      }
      left += width;
    }
  }
  return [...callers.map((node, row) => ({ node, row, left: 0, width: 1 })), ...boxes];
}

export function drawFlame(profile) {
  const root = growFlame(profile);
  const graph = element("div", { class: "flame" });
  const readout = element("p", { class: "readout faint" }, "Click a frame to zoom in, or out.");
  const search = element("input", {
    type: "search",
    placeholder: "Highlight frames",
    "aria-label": "Highlight frames",
  });
  const describe = (node) =>
    visible(
      `${node.name}: about ${inUnit(profile.unit, node.value)}, ` +
        `${percent(node.value, root.value)}, from ${counted(node.samples, "sample")}`,
    );
  const highlight = () => {
    const wanted = search.value.toLowerCase();
    for (const box of graph.children) {
      box.classList.toggle(
        "found",
        wanted !== "" && box.dataset.name.toLowerCase().includes(wanted),
      );
    }
  };
  const drawBox = ({ node, row, left, width }) => {
    const kind = node === root || FRAMEWORK_FRAME.test(node.name) ? "framework" : "own";
    const box = button(
      { class: kind, title: describe(node), "data-name": node.name },
      () => zoom(node),
      width < ROOM_FOR_NAMESPACE ? withoutNamespace(node.name) : node.name,
    );
    box.style.setProperty("--row", row);
    box.style.setProperty("left", `${100 * left}%`);
    box.style.setProperty("width", `${100 * width}%`);
    box.addEventListener("pointerenter", () => readout.replaceChildren(describe(node)));
    return box;
  };
  function zoom(focus) {
    const boxes = layOutFlame(focus);
    graph.replaceChildren();
    for (const box of boxes) {
      graph.append(drawBox(box));
    }
    graph.style.setProperty("--rows", boxes.at(-1).row + 1);
    highlight();
  }
  search.addEventListener("input", highlight);
  zoom(root);
  return [
    search,
    element("div", { class: "card" }, graph, readout),
    profile.notes.map((note) => faint(note)),
  ];
}

function describeRow(row, detailHeading) {
  const parts = [
    row.thread && `on ${row.thread}`,
    row.detail && `${detailHeading ?? "Detail"}: ${row.detail}`,
    row.note,
  ].filter(Boolean);
  return nameCell(code(row.method), element("span", { class: "faint" }, ` ${parts.join(" · ")}`));
}

export function drawMethods(profile) {
  const live = profile.kind === "live";
  const ages = (row) => (row.least_age < row.age ? `${row.least_age}-${row.age}` : `${row.age}`);
  const rows = profile.rows.map((row) =>
    element(
      "tr",
      {},
      describeRow(row, profile.detail_heading),
      shareCell(inUnit(profile.unit, row.value), row.value, profile.value),
      figureCell(percent(row.value, profile.value)),
      profile.count_heading && figureCell(count(row.count)),
      figureCell(count(row.samples)),
      live && figureCell(ages(row)),
    ),
  );
  const headings = ["Method", profile.value_heading, "Share", profile.count_heading, "Samples"];
  return element(
    "div",
    { class: "card scrolls" },
    table([...headings, live && "Age"].filter(Boolean), rows),
  );
}

export function drawActivities(activities) {
  const rows = activities.map((row) =>
    element(
      "tr",
      {},
      describeRow(row),
      figureCell(row.kind),
      shareCell(inUnit(row.unit, row.value), row.share, 1),
      figureCell(percent(row.share, 1)),
      figureCell(count(row.samples)),
    ),
  );
  return (
    rows.length > 0 &&
    element(
      "div",
      { class: "card scrolls" },
      table(["Method", "Kind", "Estimate", "Share", "Samples"], rows),
    )
  );
}

export function drawOrigins(origins) {
  return origins.map((origin) =>
    element(
      "details",
      { class: "origin" },
      element("summary", {}, "Allocated in ", origin.text),
      element(
        "ol",
        {},
        origin.frames.map((frame) => element("li", {}, code(frame))),
      ),
      origin.depth > origin.frames.length &&
        faint(`and ${counted(origin.depth - origin.frames.length, "more frame")}`),
    ),
  );
}
