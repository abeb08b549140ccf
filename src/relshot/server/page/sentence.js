// A sentence with its entities and an arrow. Spans count code points, as the server does.

import { el } from "./dom.js";

const resized = new ResizeObserver((entries) => entries.forEach(({ target }) => {
  if (target.isConnected) drawArrow(target);
  else resized.unobserve(target);
}));

// `spans` is a list of [start, end, class]. They may overlap.
export function sentence(text, spans, arrow) {
  const points = Array.from(text);
  const cuts = [...new Set([0, points.length, ...spans.flatMap(([a, b]) => [a, b])])].sort((a, b) => a - b);
  const node = el("p", { class: "sentence" }, cuts.slice(1).map((end, n) => {
    const over = spans.filter(([a, b]) => a <= cuts[n] && cuts[n] < b);
    const piece = points.slice(cuts[n], end).join("");
    if (!over.length) return piece;
    return el("mark", { class: over.map((span) => span[2]).join(" "), "data-span": over[0].slice(0, 2) }, piece);
  }));
  if (arrow) {
    node.classList.add("arrowed");
    node.dataset.arrow = arrow;
    resized.observe(node);
  }
  return node;
}

function drawArrow(node) {
  node.querySelector("svg")?.remove();
  const box = node.getBoundingClientRect();
  const [from, to] = ["head", "tail"].map((role) => {
    const rect = node.querySelector(`.${role}`).getClientRects()[0];
    return { x: rect.left + rect.width / 2 - box.left, y: rect.top - box.top - 1 };
  });
  const top = Math.min(from.y, to.y) - 15;
  const bend = Math.sign(to.x - from.x) * Math.min(9, Math.abs(to.x - from.x) / 2);
  const d = `M${from.x} ${from.y}V${top + 9}q0 -9 ${bend} -9H${to.x - bend}q${bend} 0 ${bend} 9V${to.y - 5}`;
  const tip = ({ x, y }) => el("polygon", { points: `${x},${y} ${x - 4.5},${y - 7} ${x + 4.5},${y - 7}` });
  node.append(el("svg", { "aria-hidden": true }, el("path", { d }), tip(to), node.dataset.arrow === "both" && tip(from)));
}

// The selected words of a sentence without the space around them, or nothing.
export function selectedSpan(node) {
  const selection = getSelection();
  if (selection.isCollapsed || !node.contains(selection.anchorNode)) return null;
  const range = selection.getRangeAt(0).cloneRange();
  if (!node.contains(range.startContainer)) range.setStart(node, 0);
  if (!node.contains(range.endContainer)) range.setEnd(node, node.childNodes.length);
  const before = range.cloneRange();
  before.selectNodeContents(node);
  before.setEnd(range.startContainer, range.startOffset);
  const words = range.toString();
  const start = Array.from(before.toString()).length + words.length - words.trimStart().length;
  return words.trim() ? [start, start + Array.from(words.trim()).length] : null;
}
