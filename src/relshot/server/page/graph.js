// The graph, in which an edge opens its evidence.

import { el } from "./dom.js";

const short = (name) => (Array.from(name).length > 22 ? `${Array.from(name).slice(0, 21).join("")}…` : name);

// Where a line from a node's centre leaves its box.
function rim({ at: [x, y], half }, [towardX, towardY]) {
  const [dx, dy] = [towardX - x, towardY - y];
  const far = Math.max(1, Math.abs(dx) / (half + 3), Math.abs(dy) / 17);
  return [x + dx / far, y + dy / far];
}

export function graph({ nodes, edges }, colour, open) {
  for (const node of nodes) node.half = 3.7 * short(node.name).length + 12;
  const seen = {};
  const lines = edges.map((edge) => {
    const [head, tail] = edge.ends.map((n) => nodes[n]);
    const sorted = [...edge.ends].sort((a, b) => a - b);
    const rank = (seen[sorted] = (seen[sorted] ?? -1) + 1);
    const [[ax, ay], [bx, by]] = sorted.map((n) => nodes[n].at);
    const out = (44 * Math.ceil(rank / 2) * (-1) ** rank) / (Math.hypot(bx - ax, by - ay) || 1);
    const bend = [(ax + bx) / 2 - (by - ay) * out, (ay + by) / 2 + (bx - ax) * out - (head === tail ? 60 : 0)];
    const [from, to] = [rim(head, bend), rim(tail, bend)];
    const angle = (Math.atan2(to[1] - bend[1], to[0] - bend[0]) * 180) / Math.PI;
    const d = `M${from}Q${bend} ${to}`;
    const choose = () => open(edge, line);
    const line = el(
      "g",
      { class: `edge ${colour(edge.label)}`, tabindex: 0, role: "button", onclick: choose, onkeydown: (e) => e.key === "Enter" && choose() },
      el("path", { d, class: "grip" }),
      el("path", { d }),
      !edge.symmetric && el("polygon", { points: "1,0 -9,-4.5 -9,4.5", transform: `translate(${to}) rotate(${angle})` }),
      el("text", { x: (from[0] + to[0]) / 4 + bend[0] / 2, y: (from[1] + to[1]) / 4 + bend[1] / 2 - 6 }, edge.label),
    );
    return line;
  });
  const boxes = nodes.map(({ name, half, at: [x, y] }) => el(
    "g", {}, el("title", {}, name),
    el("rect", { x: x - half, y: y - 14, width: 2 * half, height: 28, rx: 14 }),
    el("text", { x, y: y + 4.5 }, short(name)),
  ));
  const [width, height] = [0, 1].map((axis) => Math.max(...nodes.map((node) => node.at[axis])) + (axis ? 40 : 100));
  return el("svg", { class: "graph", viewBox: `0 0 ${width} ${height}`, width }, lines, boxes);
}
