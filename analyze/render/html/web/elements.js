// Building elements, and writing figures as the terminal does. A name from a heap is only ever a
// text node, so it cannot be markup.

const INVISIBLE = /[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu;

export function visible(text) {
  return text.replace(
    INVISIBLE,
    (found) => `\\u${found.codePointAt(0).toString(16).padStart(4, "0")}`,
  );
}

// A long name breaks after its dots and brackets, and not in the middle of a word.
function withBreaks(text) {
  return text
    .split(/(?<=[.<+/])(?=[\p{L}_])/u)
    .flatMap((part, index) => (index > 0 ? [document.createElement("wbr"), part] : part));
}

// A child is an element, a string or an array of them; null, undefined and false are skipped.
function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    node.setAttribute(name, value);
  }
  const isOneLine = node.matches("button, option, title");
  for (const child of children.flat(Number.POSITIVE_INFINITY).filter(Boolean)) {
    if (typeof child !== "string") {
      node.append(child);
    } else {
      node.append(...(isOneLine ? [visible(child)] : withBreaks(visible(child))));
    }
  }
  return node;
}

export function element(tag, attributes, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

export function shape(tag, attributes, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

export function code(text) {
  return element("code", {}, text);
}

export function faint(...children) {
  return element("p", { class: "faint" }, children);
}

export function button(attributes, action, ...children) {
  const node = element("button", { type: "button", ...attributes }, children);
  node.addEventListener("click", action);
  return node;
}

export function searchBox(label, action) {
  const attributes = { placeholder: label, "aria-label": label, autocomplete: "off" };
  const node = element("input", { type: "search", ...attributes });
  node.addEventListener("input", () => action(node.value));
  return node;
}

// For a row that takes the place of the button that asked for it.
export function focusRow(row) {
  const target = row.querySelector("a, button");
  if (!target) {
    row.tabIndex = -1;
  }
  (target ?? row).focus();
}

export function figureCell(text) {
  return element("td", { class: "figure" }, text);
}

export function nameCell(...children) {
  return element("td", { class: "name" }, children);
}

// A figure with a bar behind it.
export function shareCell(text, part, whole) {
  const cell = element("td", { class: "figure share" }, text);
  cell.style.setProperty("--share", `${whole > 0 ? (100 * Math.abs(part)) / whole : 0}%`);
  return cell;
}

// The first column holds names, and the rest figures.
export function table(headings, rows) {
  const cells = headings.map((heading, index) =>
    element("th", { scope: "col", class: index > 0 ? "figure" : "name" }, heading),
  );
  const head = element("thead", {}, element("tr", {}, cells));
  return element("table", {}, head, element("tbody", {}, rows));
}

function scaled(value, units) {
  let step = 0;
  let rest = value;
  for (; Math.abs(rest) >= 999.5 && step < units.length - 1; step++) {
    rest /= 1000;
  }
  const whole = step === 0 || Math.abs(rest) >= 999.5;
  return `${whole ? Math.round(rest) : rest.toPrecision(3)} ${units[step]}`;
}

export function size(bytes) {
  return bytes === null ? "-" : scaled(bytes, ["B", "KB", "MB", "GB", "TB"]);
}

export function time(microseconds) {
  return microseconds === null ? "-" : scaled(microseconds, ["µs", "ms", "s"]);
}

export function count(number) {
  return number.toLocaleString("en-US");
}

export function counted(number, noun) {
  return `${count(number)} ${noun}${number === 1 ? "" : "s"}`;
}

export function signed(format) {
  return (value) => `${value > 0 ? "+" : ""}${format(value)}`;
}

export function percent(part, whole) {
  const rounded = whole > 0 ? Math.round((100 * part) / whole) : 0;
  if (rounded === 0 && part > 0) {
    return "<1%";
  }
  return rounded === 100 && part < whole ? ">99%" : `${rounded}%`;
}
