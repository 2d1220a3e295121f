// Resident memory by part, what of it is not put to use, and the causes of long pauses.

import { element, faint, figureCell, nameCell, shareCell, size, table } from "./elements.js";

function drawRemarks(remarks) {
  return remarks.map(({ text, advice }) =>
    element("div", { class: "card symptom" }, element("p", {}, text), advice && faint(advice)),
  );
}

function drawParts(parts) {
  const whole = parts.reduce((sum, part) => sum + part.bytes, 0);
  const compares = "before" in parts[0];
  const swatch = (index) => element("span", { class: `part part${index}` });
  const pieces = parts.map((part, index) => {
    const piece = swatch(index);
    piece.title = `${part.part}: ${size(part.bytes)}`;
    piece.style.setProperty("flex-grow", part.bytes / whole);
    return piece;
  });
  const rows = parts.map((part, index) =>
    element(
      "tr",
      {},
      nameCell(swatch(index), `${part.part}: ${part.meaning}`),
      compares && figureCell(size(part.before)),
      shareCell(size(part.bytes), part.bytes, whole),
    ),
  );
  const label = `${size(whole)} is resident.`;
  return [
    element("p", {}, label),
    element("div", { class: "parts", role: "img", "aria-label": label }, pieces),
    element(
      "div",
      { class: "card" },
      table(compares ? ["Part", "Before", "Now"] : ["Part", "Size"], rows),
    ),
  ];
}

// Each is an id, a heading and the content.
export function listMemorySections(memory) {
  if (!memory) {
    return [];
  }
  const parts = memory.parts.length > 0 && [drawParts(memory.parts), drawRemarks(memory.excesses)];
  const pauses = memory.pauses && [element("p", {}, memory.pauses), drawRemarks(memory.causes)];
  return [
    ["pauses", "Pauses", pauses],
    ["memory", "Memory", parts],
  ];
}
