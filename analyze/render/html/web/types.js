// The table of types, and the instances of one type by the chain that holds them.

import { amend, link, navigate, numbersIn, watch } from "./address.js";
import { drawCard, drawChain } from "./chain.js";
import {
  button,
  code,
  count,
  counted,
  element,
  faint,
  figureCell,
  focusRow,
  nameCell,
  percent,
  searchBox,
  shareCell,
  signed,
  size,
  table,
} from "./elements.js";

const FIRST_ROWS = 15;
const MORE_ROWS = 200;
const SIZE_COLUMNS = [
  { key: "type", heading: "Type" },
  { key: "objects", heading: "Objects", format: count },
  { key: "bytes", heading: "Bytes", format: size, leads: true },
  { key: "young", heading: "In gen0 and gen1", format: sizeIfKnown },
  { key: "retained", heading: "Retained", format: size },
];
const CHANGE_COLUMNS = [
  { key: "type", heading: "Type" },
  { key: "objects_delta", heading: "Objects", format: signed(count) },
  { key: "bytes_delta", heading: "Bytes", format: signed(size), leads: true },
  { key: "objects", heading: "Objects now", format: count },
  { key: "bytes", heading: "Bytes now", format: size },
];

function sizeIfKnown(bytes) {
  return bytes === null ? "unknown" : size(bytes);
}

function ordered(types, key, ascending) {
  const compare =
    key === "type" ? (a, b) => a.type.localeCompare(b.type) : (a, b) => a[key] - b[key];
  return types.toSorted(ascending ? compare : (a, b) => compare(b, a));
}

export function drawTypes(types, areChanges, typeName) {
  const columns = areChanges ? CHANGE_COLUMNS : SIZE_COLUMNS;
  const leading = columns.find((column) => column.leads);
  const largest = types.reduce((most, type) => Math.max(most, Math.abs(type[leading.key])), 0);
  const view = {};

  const filter = searchBox("Filter types by name", (text) => amend("types", { filter: text }));
  const status = element("span", { role: "status" });
  const more = button({ class: "link" }, showMore, "Show more");
  const headings = columns.map((column) => button({}, () => sortBy(column), column.heading));
  const grid = table(headings, []);

  function showMore() {
    const { rows } = view;
    amend("types", { rows: rows + MORE_ROWS });
    focusRow(grid.tBodies[0].rows[rows]);
  }

  function sortBy(column) {
    const ascending = column === view.column ? !view.ascending : column.key === "type";
    amend("types", { sort: column.key, order: ascending && "ascending" });
  }

  function drawRow(type) {
    const figures = columns
      .slice(1)
      .map(({ key, format, leads }) =>
        leads ? shareCell(format(type[key]), type[key], largest) : figureCell(format(type[key])),
      );
    return element("tr", {}, nameCell(typeName(type.type)), figures);
  }

  function update(text, sort, order, rows) {
    view.column = columns.find((column) => column.key === sort) ?? leading;
    view.ascending = order === "ascending";
    view.rows = numbersIn(rows)[0] || FIRST_ROWS;
    filter.value = text ?? "";
    const words = filter.value.toLowerCase().split(/\s+/);
    const matches = types.filter((type) =>
      words.every((word) => type.type.toLowerCase().includes(word)),
    );
    const shown = ordered(matches, view.column.key, view.ascending).slice(0, view.rows);
    grid.tBodies[0].replaceChildren(...shown.map(drawRow));
    for (const heading of headings) {
      heading.parentNode.removeAttribute("aria-sort");
    }
    headings[columns.indexOf(view.column)].parentNode.setAttribute(
      "aria-sort",
      view.ascending ? "ascending" : "descending",
    );
    status.textContent = `${count(shown.length)} of ${counted(matches.length, "type")} `;
    more.hidden = shown.length === matches.length;
  }

  watch(["filter", "sort", "order", "rows"], update);
  return [filter, element("div", { class: "card" }, grid, faint(status, more))];
}

function drawGroups(type) {
  const amount = (bytes) => `${size(bytes)} (${percent(bytes, type.bytes)})`;
  const listed = type.groups.reduce((sum, group) => sum + group.bytes, 0);
  const unlisted = type.chains - type.groups.length;
  const headline = (group) =>
    `${group.holder ?? "This chain"} holds ${counted(group.objects, "object")}: ${amount(group.bytes)}`;
  return [
    element(
      "p",
      { class: "chosen" },
      code(type.type),
      `: ${counted(type.objects, "object")}, ${size(type.bytes)}`,
    ),
    type.groups.map((group, index) =>
      drawCard(
        { headline: headline(group) },
        index < 2,
        drawChain(group.chain),
        element("div", {}),
      ),
    ),
    unlisted > 0 &&
      faint(
        `${counted(unlisted, "more chain")}: ${amount(type.bytes - type.garbage_bytes - listed)}. genaware why --all lists every one.`,
      ),
    type.garbage_bytes > 0 &&
      faint(`Garbage, which no root reaches: ${amount(type.garbage_bytes)}.`),
  ];
}

// Gives the view, and a function that draws a type's name, as a link to the view if it has chains.
export function createInstances(instances) {
  if (instances.length === 0) {
    return { typeName: code };
  }
  const listed = instances.toSorted((a, b) => b.bytes - a.bytes);
  const options = listed.map((type) => element("option", {}, `${type.type} (${size(type.bytes)})`));
  const choice = element("select", { "aria-label": "Type", autocomplete: "off" }, options);
  const groups = element("div", {});
  const find = (name) => instances.find((type) => type.type === name);
  choice.addEventListener("change", () =>
    navigate("instances", { type: listed[choice.selectedIndex].type }),
  );
  watch(["type"], (name) => {
    const type = find(name) ?? instances[0];
    choice.selectedIndex = listed.indexOf(type);
    groups.replaceChildren(element("div", {}, drawGroups(type)));
  });
  const typeName = (name) =>
    find(name) ? link("instances", { type: name }, code(name)) : code(name);
  return { view: [choice, groups], typeName };
}
