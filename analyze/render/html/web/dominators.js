// The dominator tree, grouped by type. A row's children are drawn when it is opened.

import {
  button,
  code,
  count,
  element,
  faint,
  figureCell,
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
  const top = { retained: liveBytes, bytes: 0, children: [] };
  const nodes = groups.map((group) => ({ ...group, children: [] }));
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

function nodeRow(node, depth, liveBytes) {
  const label = [
    code(node.type),
    node.holder && element("span", { class: "faint" }, ` via ${node.holder}`),
  ];
  const opens = node.retained > node.bytes;
  const handle = opens
    ? button({ "aria-expanded": "false" }, toggle, label)
    : element("span", {}, label);
  const row = branchRow(depth, handle, node.retained, liveBytes, [
    count(node.objects),
    size(node.bytes),
  ]);

  function toggle() {
    const wasOpen = handle.getAttribute("aria-expanded") === "true";
    handle.setAttribute("aria-expanded", String(!wasOpen));
    while (Number(row.nextElementSibling?.dataset.depth) > depth) {
      row.nextElementSibling.remove();
    }
    if (!wasOpen) {
      row.after(...childRows(node, 0, depth + 1, liveBytes));
    }
  }
  return row;
}

// The children from `first` on, and one row for all that follow or that the page does not have.
function childRows(node, first, depth, liveBytes) {
  const end = first + CHILDREN_AT_ONCE;
  const rows = node.children.slice(first, end).map((child) => nodeRow(child, depth, liveBytes));
  const rest = node.children
    .slice(0, end)
    .reduce((left, child) => left - child.retained, node.retained - node.bytes);
  if (rest > 0) {
    const showMore = () => restRow.replaceWith(...childRows(node, end, depth, liveBytes));
    const label =
      end < node.children.length
        ? button({ class: "link" }, showMore, `${count(node.children.length - end)} more`)
        : element("span", { class: "faint" }, "smaller branches, left out");
    const restRow = branchRow(depth, label, rest, liveBytes, ["", ""]);
    rows.push(restRow);
  }
  return rows;
}

export function drawDominators(groups, liveBytes) {
  const grid = table(
    ["Type", "Objects", "Own bytes", "Retained"],
    childRows(buildTree(groups, liveBytes), 0, 0, liveBytes),
  );
  for (let depth = 0; depth < LEVELS_OPEN_AT_FIRST; depth++) {
    grid.querySelector(`tr[data-depth="${depth}"]`)?.querySelector("[aria-expanded]")?.click();
  }
  return [
    faint(
      "Each row keeps alive what is below it: free its objects, and all that they retain goes too.",
    ),
    element("div", { class: "card scrolls" }, grid),
  ];
}
