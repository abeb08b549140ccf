// A pair as a card, and the estimate beside the threshold.

import { $, el } from "./dom.js";
import { sentence } from "./sentence.js";

export const relationOf = (state, label) => state.relations.find((relation) => relation.name === label);

export function colour(state, label) {
  const at = state.relations.indexOf(relationOf(state, label));
  return at < 0 ? "none" : `c${at % 8}`;
}

export function card(state, item, ...more) {
  const both = item.label === "none" || relationOf(state, item.label)?.symmetric;
  const meter = item.score != null && el("span", { class: "score" }, el("meter", { value: item.score }), item.score.toFixed(2));
  return el(
    "article", { class: `card ${colour(state, item.label)}` },
    el("header", {}, el("span", { class: "tag" }, item.label), meter, el("bdi", { class: "note" }, String(item.document))),
    sentence(item.text, [[...item.head, "head"], [...item.tail, "tail"]], both ? "both" : "one"),
    more,
  );
}

export function neighbours({ nearest }) {
  return nearest?.length > 0 && el(
    "div", { class: "nearest" }, el("h3", {}, "Nearest examples"),
    nearest.map((near) => el(
      "p", {}, el("span", { class: "note" }, near.similarity.toFixed(2)),
      el("span", {}, el("b", {}, near.head, " → ", near.tail), " ", el("span", { class: "soft" }, near.text)),
    )),
  );
}

export function showEstimate({ curve }, threshold) {
  const [, found, precision, recall] = curve.find(([at]) => Math.abs(at - threshold) < 0.01);
  const percent = (share) => (share == null ? "–" : `${Math.round(100 * share)}%`);
  $("threshold-value").textContent = threshold.toFixed(2);
  $("found").textContent = found.toLocaleString("en");
  $("precision").textContent = percent(precision);
  $("recall").textContent = percent(recall);
  const x = (at) => 8 + ((at - 0.05) / 0.9) * 224;
  const line = (column, name) => el("polyline", {
    class: name,
    points: curve.filter((point) => point[column] != null).map((point) => [x(point[0]), 78 - 76 * point[column]]).join(" "),
  });
  $("curve").replaceChildren(el("line", { x1: x(threshold), x2: x(threshold), y1: 0, y2: 80 }), line(2, "precision"), line(3, "recall"));
}
