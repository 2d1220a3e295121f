// Puts the page together from its data. A section with nothing to show is left out.

import { drawCards } from "./chain.js";
import { drawTimeline } from "./chart.js";
import { drawDominators } from "./dominators.js";
import {
  code,
  count,
  counted,
  element,
  faint,
  figureCell,
  nameCell,
  size,
  table,
  time,
  visible,
} from "./elements.js";
import { listLeakSections } from "./leaks.js";
import { listMemorySections } from "./memory.js";
import { drawActivities, drawFlame, drawMethods } from "./profile.js";
import { createInstances, drawTypes } from "./types.js";

const CARDS_OPEN = 3;
const MANY_SLOTS = 100000;

function drawHeader(data) {
  const { capture, leaks } = data;
  const facts = [
    data.path,
    capture?.command,
    capture?.pid && `pid ${capture.pid}`,
    capture?.runtime,
    capture && `heap of ${size(capture.bytes)} in ${counted(capture.objects, "object")}`,
    capture?.pause_us && `paused ${time(capture.pause_us)}`,
    capture?.time,
  ];
  const warnings = (data.warnings ?? []).map(({ source, text }) =>
    element("p", { class: "warning" }, "Warning: ", source && `${source}: `, text),
  );
  return element(
    "header",
    {},
    element("h1", { class: leaks?.verdict ?? "" }, leaks?.reason ?? data.title),
    leaks?.limit && element("p", {}, leaks.limit),
    leaks?.notes.map((note) => element("p", { class: "warning" }, "Warning: ", note)),
    leaks && data.title && element("p", {}, data.title),
    data.lead && element("p", {}, data.lead),
    faint(facts.filter(Boolean).join(" · ")),
    warnings,
    (data.sampling_notes ?? []).map((note) => faint(note)),
  );
}

function drawScannedArrays(arrays) {
  const rows = arrays
    .filter((array) => array.slots >= MANY_SLOTS)
    .map((array) =>
      element(
        "tr",
        {},
        nameCell(code(`${array.holder}: ${array.type}`)),
        [array.slots, array.young_refs].map(count).map(figureCell),
      ),
    );
  return (
    rows.length > 0 && [
      faint("Large old arrays that point at young objects make young collections slow."),
      element(
        "div",
        { class: "card scrolls" },
        table(["Holder", "Slots", "Young references"], rows),
      ),
    ]
  );
}

// Each is an id, a heading and the content.
function listSections(data) {
  const { view, typeName } = createInstances(data.instances ?? []);
  const cards = (list, leads) =>
    list?.length > 0 && drawCards(list, leads ? CARDS_OPEN : 0, typeName);
  const findings = ["findings", "Findings", cards(data.findings, !data.retainers_lead)];
  const retainers = ["retainers", "Largest retainers", cards(data.retainers, data.retainers_lead)];
  const omissions = data.left_out.map((sentence) => element("li", {}, sentence));
  return [
    ...listLeakSections(data.leaks),
    ["flame", "Flame graph", data.profile && drawFlame(data.profile)],
    ["methods", "Methods", data.profile && drawMethods(data.profile)],
    [
      "timeline",
      "Timeline",
      data.timeline && drawTimeline(data.timeline, data.command === "timeline"),
    ],
    ...(data.retainers_lead ? [retainers, findings] : [findings, retainers]),
    ["before", "Before the trigger", drawActivities(data.before_trigger ?? [])],
    ["grown", "Where the growth starts", cards(data.grown, true)],
    ["shrunk", "What shrank", cards(data.shrunk, true)],
    ...listMemorySections(data.leaks?.memory ?? data.memory),
    ["scanned", "Scanned arrays", drawScannedArrays(data.scanned_arrays ?? [])],
    ["types", "Types", data.types && drawTypes(data.types, data.command === "diff", typeName)],
    ["instances", "Instances by chain", view],
    [
      "dominators",
      "Dominator tree",
      data.dominators && drawDominators(data.dominators, data.live_bytes),
    ],
    [
      "left-out",
      "Left out",
      omissions.length > 0 ? element("ul", { class: "faint" }, omissions) : faint("Nothing."),
    ],
  ].filter(([, , content]) => content);
}

function drawPage(data) {
  const main = document.querySelector("main");
  document.title = visible(`${data.path}: genaware ${data.command}`);
  main.append(drawHeader(data));
  for (const [id, heading, content] of listSections(data)) {
    main.append(element("section", { id }, element("h2", {}, heading), content));
    document.querySelector("nav").append(element("a", { href: `#${id}` }, heading));
  }
}

drawPage(JSON.parse(document.getElementById("data").textContent));
