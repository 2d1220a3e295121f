// Puts the page together from its data. A section with nothing to show is left out.

import { amend, followAddress, link, numbersIn, watch } from "./address.js";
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

function drawFacts({ path, capture }) {
  const facts = [
    path,
    capture?.command,
    capture?.pid && `pid ${capture.pid}`,
    capture?.runtime,
    capture && `heap of ${size(capture.bytes)} in ${counted(capture.objects, "object")}`,
    capture?.pause_us &&
      `paused ${time(capture.pause_us)}${capture.capture_us ? `, of which the capture took ${time(capture.capture_us)}` : ""}`,
    capture?.time,
  ];
  return faint(facts.filter(Boolean).join(" · "));
}

// Each text once, with the dump that has it or the number of them.
function drawWarnings(warnings) {
  const sourcesOf = new Map();
  for (const { source, text } of warnings) {
    sourcesOf.set(text, (sourcesOf.get(text) ?? new Set()).add(source));
  }
  return [...sourcesOf].map(([text, sources]) => {
    const where = sources.size > 1 ? counted(sources.size, "dump") : [...sources][0];
    return element("p", { class: "warning" }, "Warning: ", text, where && ` (${where})`);
  });
}

function drawCircumstances(data) {
  return [
    data.lead && element("p", {}, data.lead),
    drawFacts(data),
    (data.sampling_notes ?? []).map((note) => faint(note)),
  ];
}

function drawHeader(data) {
  const { leaks, several } = data;
  const title = several?.title ?? data.title;
  return element(
    "header",
    {},
    element("h1", { class: leaks?.verdict ?? "" }, leaks?.reason ?? title),
    leaks?.limit && element("p", {}, leaks.limit),
    leaks?.notes.map((note) => element("p", { class: "warning" }, "Warning: ", note)),
    leaks && several && faint("The dumps each show one moment, and so cannot tell what leaks:"),
    leaks && title && element("p", {}, title),
    !several && drawCircumstances(data),
    drawWarnings(data.warnings ?? []),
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
      element("div", { class: "card" }, table(["Holder", "Slots", "Young references"], rows)),
    ]
  );
}

// A section is an id, a heading and the content. These are of one dump, even where there are more.
function listDumpSections(data, instances) {
  const { view, typeName } = instances;
  return [
    ["before", "Before the trigger", drawActivities(data.before_trigger ?? [])],
    ...(data.leaks?.memory ? [] : listMemorySections(data.memory)),
    ["scanned", "Scanned arrays", drawScannedArrays(data.scanned_arrays ?? [])],
    ["types", "Types", data.types && drawTypes(data.types, data.command === "diff", typeName)],
    ["instances", "Instances by chain", view],
    [
      "dominators",
      "Dominator tree",
      data.dominators && drawDominators(data.dominators, data.live_bytes),
    ],
  ];
}

function listCardSections(data, typeName) {
  const cards = (list, leads) =>
    list?.length > 0 && drawCards(list, leads ? CARDS_OPEN : 0, typeName);
  const findings = ["findings", "Findings", cards(data.findings, !data.retainers_lead)];
  const retainers = ["retainers", "Largest retainers", cards(data.retainers, data.retainers_lead)];
  return [
    ...(data.retainers_lead ? [retainers, findings] : [findings, retainers]),
    ["grown", "Where the growth starts", cards(data.grown, true)],
    ["shrunk", "What shrank", cards(data.shrunk, true)],
  ];
}

// With several dumps, all that is of one of them comes last, and each section names it.
function setApart(data, sections) {
  const introduction = [
    element("p", {}, "The sections from here on show only this dump. ", data.title),
    drawCircumstances(data),
  ];
  const source = () => element("p", { class: "source faint" }, `Of ${data.path}`);
  return [
    ["dump", "One of the dumps", introduction],
    ...sections.map(([id, heading, content]) => [id, heading, content && [source(), content]]),
  ];
}

function listSections(data) {
  const instances = createInstances(data.instances ?? []);
  const timeline = [
    "timeline",
    "Timeline",
    data.timeline && drawTimeline(data.timeline, data.command === "timeline"),
  ];
  const ofAll = [
    ...listCardSections(data, instances.typeName),
    ...listMemorySections(data.leaks?.memory),
  ];
  const ofOne = listDumpSections(data, instances);
  const omissions = data.left_out.map((sentence) => element("li", {}, sentence));
  return [
    ...listLeakSections(data.leaks),
    ["flame", "Flame graph", data.profile && drawFlame(data.profile)],
    ["methods", "Methods", data.profile && drawMethods(data.profile)],
    ...(data.several
      ? [...ofAll, ...setApart(data, [timeline, ...ofOne])]
      : [timeline, ...ofAll, ...ofOne]),
    [
      "left-out",
      "Left out",
      omissions.length > 0 ? element("ul", { class: "faint" }, omissions) : faint("Nothing."),
    ],
  ].filter(([, , content]) => content);
}

// The address numbers the cards that are not as they were at first. Those of a type's instances
// come and go with the type.
function rememberCards() {
  const cards = [...document.querySelectorAll("section:not(#instances) details")];
  const atFirst = cards.map((card) => card.open);
  for (const card of cards) {
    card.firstChild.addEventListener("click", (event) => {
      event.preventDefault();
      card.open = !card.open;
      const toggled = cards.flatMap((other, index) => (other.open === atFirst[index] ? [] : index));
      amend(card.closest("section").id, { cards: toggled.join(".") });
    });
  }
  watch(["cards"], (toggled) => {
    for (const [index, card] of cards.entries()) {
      card.open = atFirst[index] !== numbersIn(toggled).includes(index);
    }
  });
}

function openCardsInPrint() {
  const closed = [];
  addEventListener("beforeprint", () => {
    for (const card of document.querySelectorAll("details:not([open])")) {
      card.open = true;
      closed.push(card);
    }
  });
  addEventListener("afterprint", () => {
    for (const card of closed.splice(0)) {
      card.open = false;
    }
  });
}

function drawPage(data) {
  const main = document.querySelector("main");
  const subject = data.several ? counted(data.several.dumps, "dump") : data.path;
  document.title = visible(`${subject}: genaware ${data.command}`);
  main.append(drawHeader(data));
  for (const [id, heading, content] of listSections(data)) {
    main.append(element("section", { id }, element("h2", { tabindex: -1 }, heading), content));
    document.querySelector("nav").append(link(id, {}, heading));
  }
  rememberCards();
  openCardsInPrint();
  followAddress();
}

drawPage(JSON.parse(document.getElementById("data").textContent));
