// A chain drawn from its root down, and the card that holds one.

import {
  code,
  count,
  counted,
  element,
  faint,
  figureCell,
  nameCell,
  signed,
  size,
  table,
  visible,
} from "./elements.js";
import { drawOrigins } from "./profile.js";

function drawObject(step) {
  const before = step.gen_before ?? step.gen;
  const known = !step.root && before !== undefined;
  const moved = step.gen !== undefined && step.gen !== before;
  return element(
    "div",
    {
      class: `object ${step.root ? "root" : ""} ${known ? `gen${before}` : ""}`,
      title: visible(step.type),
    },
    code(step.label),
    known && element("span", { class: "faint" }, `gen${before}`, moved && ` → gen${step.gen}`),
  );
}

function drawEdge(step) {
  const crossing = step.root ? "points at a young object" : "older points at younger";
  return element(
    "div",
    { class: `edge ${step.crosses ? "crosses" : ""} ${step.holder ? "holder" : ""}` },
    step.field && code("[(+".includes(step.field[0]) ? step.field : `.${step.field}`),
    step.repeat && element("span", { class: "faint" }, `× ${count(step.repeat)}`),
    step.holder && element("span", { class: "remark" }, "the holder"),
    step.grows && element("span", { class: "remark" }, "grows"),
    step.crosses && [
      element("span", { class: "boundary" }),
      element("span", { class: "remark" }, `generation boundary: ${crossing}`),
    ],
  );
}

export function drawChain(chain) {
  const steps = chain.map((step, index) =>
    step.skipped
      ? element("li", { class: "edge faint" }, `${count(step.skipped)} more steps`)
      : element(
          "li",
          {},
          drawObject(step),
          (step.field || index < chain.length - 1) && drawEdge(step),
        ),
  );
  return element("ol", { class: "chain" }, steps);
}

function rest(total, shown, noun) {
  return total > shown && faint(`and ${counted(total - shown, `more ${noun}`)}`);
}

function drawContents(card, typeName) {
  const types = (card.types ?? []).map((share) =>
    element(
      "tr",
      {},
      nameCell(typeName(share.type)),
      figureCell(
        "bytes_delta" in share ? signed(count)(share.objects_delta) : count(share.objects),
      ),
      figureCell("bytes_delta" in share ? signed(size)(share.bytes_delta) : size(share.bytes)),
    ),
  );
  const methods = (card.methods ?? []).map((share) =>
    element("tr", {}, nameCell(code(share.method)), figureCell(count(share.count))),
  );
  return element(
    "div",
    {},
    card.lines && element("p", { class: "lines" }, card.lines),
    card.examples && element("p", { class: "lines" }, card.examples),
    card.advice && element("p", { class: "advice" }, card.advice),
    drawOrigins(card.origins ?? []),
    rest(card.origin_count, card.origins?.length, "allocating method"),
    card.types && table(["Type", "Objects", "Bytes"], types),
    rest(card.type_count, types.length, "type"),
    methods.length > 0 && table(["Method", "Count"], methods),
    rest(card.method_count, methods.length, "method"),
  );
}

export function drawCard({ headline, tag, occurrences }, open, ...body) {
  const summary = element(
    "summary",
    {},
    headline,
    tag && element("span", { class: "tag" }, tag),
    occurrences && element("span", { class: "occurrences faint" }, occurrences),
  );
  return element(
    "details",
    { class: "card", ...(open && { open: "" }) },
    summary,
    element("div", { class: "halves" }, body),
  );
}

// What stands out is open. The rest is listed by headline, and a long rest behind one line. A type
// leads to its instances only from a card of the dump that those are of.
export function drawCards(cards, mostOpen, typeName) {
  const drawn = cards.map((card, index) =>
    drawCard(
      card,
      card.stands_out && index < mostOpen,
      drawChain(card.chain),
      drawContents(card, card.is_of_another_dump ? code : typeName),
    ),
  );
  const shown = Math.max(3, cards.findLastIndex((card) => card.stands_out) + 1);
  const smaller = drawn.splice(cards.length > shown + 1 ? shown : cards.length);
  const summary = element("summary", { class: "faint" }, `${count(smaller.length)} more`);
  return [drawn, smaller.length > 0 && element("details", {}, summary, smaller)];
}
