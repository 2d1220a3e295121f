// Samples: a flame graph with the outermost frames on top, and tables of methods.

import { amend, navigate, watch } from "./address.js";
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
  searchBox,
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

// Gives the frames by id, with null for the root. In the profile, a frame comes after its caller,
// and after its larger siblings.
function growFlame(profile) {
  const root = {
    id: null,
    name: "all",
    value: profile.value,
    samples: profile.samples,
    callees: [],
  };
  const byId = new Map([[null, root]]);
  for (const frame of profile.frames) {
    const node = { ...frame, above: byId.get(frame.caller), callees: [] };
    node.above.callees.push(node);
    byId.set(frame.id, node);
  }
  return byId;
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

// Where an arrow key leads from a box, if anywhere. The boxes are in the order of reading.
function neighbourOf(box, boxes, key) {
  const row = boxes.filter((other) => other.row === box.row);
  return {
    ArrowUp: boxes.find((other) => other.node === box.node.above),
    ArrowDown: boxes.find((other) => other.node.above === box.node),
    ArrowLeft: row[row.indexOf(box) - 1],
    ArrowRight: row[row.indexOf(box) + 1],
  }[key];
}

export function drawFlame(profile) {
  const frames = growFlame(profile);
  const root = frames.get(null);
  const graph = element("div", { class: "flame", role: "group", "aria-label": "Frames" });
  const readout = element("p", { class: "readout faint" });
  const search = searchBox("Highlight frames", (text) => amend("flame", { highlight: text }));
  let boxes = [];

  const describe = (node) =>
    visible(
      `${node.name}: about ${inUnit(profile.unit, node.value)}` +
        `${node === root ? "" : " with all that it calls"}, ` +
        `${percent(node.value, root.value)}, from ${counted(node.samples, "sample")}`,
    );

  // Tab stops at one box only, and the arrow keys lead to the others.
  function select(box) {
    graph.querySelector('[tabindex="0"]')?.setAttribute("tabindex", -1);
    box.button.tabIndex = 0;
    readout.textContent = describe(box.node);
  }

  function drawBox(box) {
    const { node, row, left, width } = box;
    const kind = node === root || FRAMEWORK_FRAME.test(node.name) ? "framework" : "own";
    const drawn = button(
      { class: kind, title: describe(node), tabindex: -1 },
      () => navigate("flame", { frame: node.id?.toString() }),
      width < ROOM_FOR_NAMESPACE ? withoutNamespace(node.name) : node.name,
    );
    drawn.style.setProperty("--row", row);
    drawn.style.setProperty("left", `${100 * left}%`);
    drawn.style.setProperty("width", `${100 * width}%`);
    drawn.addEventListener("pointermove", () => readout.replaceChildren(describe(node)));
    drawn.addEventListener("focus", () => select(box));
    drawn.addEventListener("keydown", (event) => {
      if (event.key.startsWith("Arrow") && !event.altKey && !event.metaKey) {
        event.preventDefault();
        neighbourOf(box, boxes, event.key)?.button.focus();
      }
    });
    return drawn;
  }

  watch(["frame"], (id) => {
    const focus = frames.get(Number.parseInt(id, 10)) ?? root;
    const hadFocus = graph.contains(document.activeElement);
    boxes = layOutFlame(focus);
    graph.replaceChildren();
    for (const box of boxes) {
      box.button = graph.appendChild(drawBox(box));
    }
    graph.style.setProperty("--rows", boxes.at(-1).row + 1);
    const zoomed = boxes.find((box) => box.node === focus);
    select(zoomed);
    if (hadFocus) {
      zoomed.button.focus();
    }
  });
  watch(["highlight", "frame"], (text) => {
    search.value = text ?? "";
    const wanted = search.value.toLowerCase();
    for (const box of boxes) {
      const isFound = wanted !== "" && box.node.name.toLowerCase().includes(wanted);
      box.button.classList.toggle("found", isFound);
    }
  });
  return [
    faint(
      "A box is a method on one path of callers, with all that it calls. ",
      "Click or tap it to zoom in or out, or use the arrow keys and Enter.",
    ),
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
  return [
    faint(
      "A sample counts once here: for the innermost of your methods on its stack, or else for its ",
      "innermost frame. So a row leaves out your other methods that its method calls, and adds up ",
      "all its callers. That is why it can differ from the method's box in the flame graph.",
    ),
    element("div", { class: "card" }, table([...headings, live && "Age"].filter(Boolean), rows)),
  ];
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
      { class: "card" },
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
