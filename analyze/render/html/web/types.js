// The table of types, and the instances of one type by the chain that holds them.

import { drawCard, drawChain } from "./chain.js";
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
  { key: "young", heading: "In gen0 and gen1", format: size },
  { key: "retained", heading: "Retained", format: size },
];
const CHANGE_COLUMNS = [
  { key: "type", heading: "Type" },
  { key: "objects_delta", heading: "Objects", format: signed(count) },
  { key: "bytes_delta", heading: "Bytes", format: signed(size), leads: true },
  { key: "objects", heading: "Objects now", format: count },
  { key: "bytes", heading: "Bytes now", format: size },
];

function ordered(types, key, ascending) {
  const compare =
    key === "type" ? (a, b) => a.type.localeCompare(b.type) : (a, b) => a[key] - b[key];
  return types.toSorted(ascending ? compare : (a, b) => compare(b, a));
}

export function drawTypes(types, areChanges, typeName) {
  const columns = areChanges ? CHANGE_COLUMNS : SIZE_COLUMNS;
  const leading = columns.find((column) => column.leads);
  const largest = types.reduce((most, type) => Math.max(most, Math.abs(type[leading.key])), 0);
  const view = { column: leading, ascending: false, rows: FIRST_ROWS };

  const filter = element("input", {
    type: "search",
    placeholder: "Filter by name",
    "aria-label": "Filter types by name",
  });
  const status = element("span", { role: "status" });
  const more = button(
    { class: "link" },
    () => update({ rows: view.rows + MORE_ROWS }),
    "Show more",
  );
  const headings = columns.map((column) =>
    button(
      {},
      () =>
        update({
          column,
          ascending: column === view.column ? !view.ascending : column.key === "type",
        }),
      column.heading,
    ),
  );
  const grid = table(headings, []);

  function drawRow(type) {
    const figures = columns
      .slice(1)
      .map(({ key, format, leads }) =>
        leads ? shareCell(format(type[key]), type[key], largest) : figureCell(format(type[key])),
      );
    return element("tr", {}, nameCell(typeName(type.type)), figures);
  }

  function update(change) {
    Object.assign(view, change);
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

  filter.addEventListener("input", () => update({}));
  update({});
  return [filter, element("div", { class: "card scrolls" }, grid, faint(status, more))];
}

function drawGroups(type) {
  const amount = (bytes) => `${size(bytes)} (${percent(bytes, type.bytes)})`;
  const listed = type.groups.reduce((sum, group) => sum + group.bytes, 0);
  const unlisted = type.chains - type.groups.length;
  return [
    type.groups.map((group, index) =>
      drawCard(
        `${group.holder ?? "This chain"} holds ${counted(group.objects, "object")}: ${amount(group.bytes)}`,
        null,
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
  const options = instances.map((type) =>
    element("option", {}, `${type.type} (${size(type.bytes)})`),
  );
  const choice = element("select", { "aria-label": "Type" }, options);
  const groups = element("div", {});
  const show = (index) => {
    choice.selectedIndex = index;
    groups.replaceChildren(element("div", {}, drawGroups(instances[index])));
  };
  choice.addEventListener("change", () => show(choice.selectedIndex));
  if (instances.length > 0) {
    show(0);
  }

  function typeName(name) {
    const index = instances.findIndex((type) => type.type === name);
    const follow = () => {
      show(index);
      choice.parentNode.scrollIntoView();
      choice.focus();
    };
    return index < 0
      ? code(name)
      : button({ class: "link", title: "What holds its instances?" }, follow, code(name));
  }
  return { view: instances.length > 0 && [choice, groups], typeName };
}
