// The dominator tree, grouped by type. A row's children are drawn when it is opened.

import { amend, numbersIn, watch } from "./address.js";
import {
  button,
  code,
  count,
  element,
  faint,
  figureCell,
  focusRow,
  nameCell,
  percent,
  shareCell,
  size,
  table,
} from "./elements.js";

const CHILDREN_AT_ONCE = 12;
const LEVELS_OPEN_AT_FIRST = 3;
const DEEPEST_INDENT = 24;

function buildTree(groups, liveBytes) {
  const top = { id: 0, retained: liveBytes, bytes: 0, children: [] };
  const nodes = groups.map((group, index) => ({ ...group, id: index + 1, children: [] }));
  for (const node of nodes) {
    (nodes[node.parent] ?? top).children.push(node);
  }
  return top;
}

function branchRow(depth, label, retained, liveBytes, figures) {
  const name = nameCell(label);
  name.classList.add("branch");
  name.style.setProperty("--depth", Math.min(depth, DEEPEST_INDENT));
  const share = shareCell(
    `${size(retained)} (${percent(retained, liveBytes)})`,
    retained,
    liveBytes,
  );
  return element("tr", { "data-depth": depth }, name, figures.map(figureCell), share);
}

// The ids of the rows that lead down to what retains most.
function openAtFirst(top) {
  const ids = [];
  for (
    let [node] = top.children;
    node && ids.length < LEVELS_OPEN_AT_FIRST;
    [node] = node.children
  ) {
    ids.push(node.id);
  }
  return ids;
}

// In the address, `branches` has the open rows. `more` has a row once for each time that more of
// its children were asked for.
export function drawDominators(groups, liveBytes) {
  const top = buildTree(groups, liveBytes);
  const grid = table(["Type", "Objects", "Own bytes", "Retained"], []);
  const view = {};

  function change(choices, focused) {
    amend("dominators", choices);
    focusRow(grid.querySelector(`[data-id="${focused.id}"]`));
  }

  function nodeRow(node, depth) {
    const label = [
      code(node.type),
      node.holder && element("span", { class: "faint" }, ` via ${node.holder}`),
    ];
    const isOpen = view.open.includes(node.id);
    const toggle = () => {
      const open = isOpen ? view.open.filter((id) => id !== node.id) : [...view.open, node.id];
      change({ branches: open.join(".") || "none" }, node);
    };
    const handle =
      node.retained > node.bytes
        ? button({ "aria-expanded": isOpen }, toggle, label)
        : element("span", {}, label);
    const figures = [count(node.objects), size(node.bytes)];
    const row = branchRow(depth, handle, node.retained, liveBytes, figures);
    row.dataset.id = node.id;
    return [row, isOpen ? childRows(node, depth + 1) : []];
  }

  // With one row for all that follow, or that the page does not have.
  function childRows(node, depth) {
    const end = CHILDREN_AT_ONCE * (1 + view.more.filter((id) => id === node.id).length);
    const shown = node.children.slice(0, end);
    const rest = shown.reduce((left, child) => left - child.retained, node.retained - node.bytes);
    const showMore = () => change({ more: [...view.more, node.id].join(".") }, node.children[end]);
    const label =
      end < node.children.length
        ? button({ class: "link" }, showMore, `${count(node.children.length - end)} more`)
        : element("span", { class: "faint" }, "smaller branches, left out");
    return [
      shown.map((child) => nodeRow(child, depth)),
      rest > 0 ? branchRow(depth, label, rest, liveBytes, ["", ""]) : [],
    ];
  }

  watch(["branches", "more"], (branches, more) => {
    view.open = branches === null ? openAtFirst(top) : numbersIn(branches);
    view.more = numbersIn(more);
    grid.tBodies[0].replaceChildren(...childRows(top, 0).flat(Number.POSITIVE_INFINITY));
  });
  return [
    faint(
      "Each row keeps alive what is below it: free its objects, and all that they retain goes too. ",
      "After “via” is the holder of the largest part of the row.",
    ),
    element("div", { class: "card" }, grid),
  ];
}
