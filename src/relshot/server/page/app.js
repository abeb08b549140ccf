// The page's state, its tabs and its keys.

import { card, colour, neighbours, showEstimate } from "./cards.js";
import { $, el, json, plural, request, toast } from "./dom.js";
import { graph } from "./graph.js";
import { selectedSpan, sentence } from "./sentence.js";

const PAGE = 40;
let state, tab, chosen, head, polling;
let drawn = 0;
let busy = false;
let pages = 1;
const undoable = [];
const skipped = new Set();
const threshold = () => Number($("threshold").value);
const pairKey = (item) => [item.sentence, item.head, item.tail].join();
const current = () => state.queue.find((item) => !skipped.has(pairKey(item))) ?? state.queue[0];

// One change at a time, so that a key never answers a pair that has not been shown yet.
async function change(note, action) {
  if (busy) return;
  busy = true;
  $("busy").textContent = note;
  try {
    const next = await action().catch((error) => toast(error.message, true));
    await show(next?.queue ? next : await json("GET", "state"));
  } catch (error) {
    toast(error.message, true);
  } finally {
    busy = false;
    $("busy").textContent = state?.scoring ? "Scoring…" : "";
  }
}

const answer = (item, label, reversed = false) => change("Fitting…", async () => {
  const [from, to] = reversed ? [item.tail, item.head] : [item.head, item.tail];
  const next = await json("POST", "answers", {}, { sentence: item.sentence, head: from, tail: to, label, seen: item.answer ?? null });
  undoable.push(next.id);
  if (tab === "text") toast(`Saved as ${label}. ${plural(next.curve.find(([at]) => at >= threshold())[1], "match", "matches")} so far.`);
  return next;
});

const undo = (id) => change("Fitting…", async () => {
  id ??= undoable.pop();
  if (!id) return toast("There is nothing to undo in this tab.");
  if (undoable.includes(id)) undoable.splice(undoable.indexOf(id), 1);
  skipped.clear();
  return json("DELETE", `answers/${id}`);
});

function skip(item) {
  skipped.add(pairKey(item));
  if (state.queue.every((other) => skipped.has(pairKey(other)))) skipped.clear();
  draw();
}

const ACTIONS = {
  a: ["Accept", (item) => answer(item, item.label)],
  x: ["Reject", (item) => answer(item, "none")],
  r: ["Reverse", (item) => answer(item, item.label, true)],
  s: ["Skip", skip],
  u: ["Undo", () => undo()],
};

function actions(item, keys) {
  const button = (key, name, run) => el(
    "button", { class: key === "a" && tab === "review" ? "primary" : "", onclick: run }, tab === "review" && key && el("kbd", {}, key), name,
  );
  const relabel = state.relations.map(({ name }, n) => name !== item.label && button(n < 9 && String(n + 1), name, () => answer(item, name)));
  return [
    el("div", { class: "wrap" }, [...keys].map((key) => button(key, ACTIONS[key][0], () => ACTIONS[key][1](item)))),
    tab === "review" && relabel.some(Boolean) && el("div", { class: "wrap relabel" }, el("span", { class: "note" }, "Relabel"), relabel),
  ];
}

const empty = (words) => [el("p", { class: "empty" }, words)];
const nothingYet = () => empty(
  !state.sentences ? "Add some text first." : "Nothing here yet. Name a relation, then mark an example of it under Text.",
);

async function paged(path, query, render) {
  const parts = await Promise.all([...Array(pages).keys()].map((n) => json("GET", path, { ...query, start: n * PAGE })));
  const more = parts.at(-1).length === PAGE && el("button", { onclick: () => { pages += 1; draw(); } }, "Show more");
  return parts[0].length ? [...parts.flat().map(render), more] : null;
}

function markable(row) {
  const spans = row.entities.map((span) => [...span, "entity"]);
  if (head?.sentence === row.sentence) spans.unshift([...head.span, "head"]);
  const node = sentence(row.text, spans);
  node.addEventListener("mouseup", ({ target }) => {
    const span = selectedSpan(node) ?? target.dataset.span?.split(",").map(Number);
    if (span) mark(row, span);
  });
  const words = (span) => Array.from(row.text).slice(...span).join("");
  const given = row.answers.map((item) => el("span", { class: `tag ${colour(state, item.label)}` }, `${words(item.head)} · ${item.label} · ${words(item.tail)}`));
  return el("article", { class: `line ${colour(state, chosen)}` }, node, given.length > 0 && el("div", { class: "wrap" }, given));
}

function mark(row, span) {
  if (!chosen) return toast("Name a relation first.", true);
  getSelection().removeAllRanges();
  if (head?.sentence !== row.sentence || `${head.span}` === `${span}`) {
    head = head?.sentence === row.sentence ? null : { sentence: row.sentence, span };
    return draw();
  }
  const item = { sentence: row.sentence, head: head.span, tail: span };
  const same = ({ head: a, tail: b }) => [`${a},${b}`, `${b},${a}`].includes(`${item.head},${item.tail}`);
  head = null;
  answer({ ...item, answer: row.answers.find(same)?.answer }, chosen);
}

const VIEWS = {
  text: async () => (await paged("sentences", { search: $("search").value }, markable)) ?? empty(state.sentences ? "No sentence has these words." : "Your sentences will stand here."),
  matches: async () => (await paged("matches", { threshold: threshold() }, (item) => card(state, item, ...actions(item, "axr"), item.nearest.length > 0 && el("details", {}, el("summary", {}, "Why"), neighbours(item)))))
    ?? (state.queue.length ? empty("No unanswered pair reaches the threshold.") : nothingYet()),
  answers: async () => (await paged("answers", {}, (item) => card(state, item, el("button", { onclick: () => undo(item.answer) }, "Undo")))) ?? nothingYet(),
  async review() {
    const item = current();
    if (!item) return state.scoring ? empty("Scoring…") : state.answers ? empty("No pair is left in doubt.") : nothingYet();
    const first = card(state, item, ...actions(item, "axrsu"), neighbours(item));
    first.id = "current";
    const next = state.queue.filter((other) => other !== item).slice(0, 3);
    return [first, next.length > 0 && el("h2", {}, "Also in doubt"), ...next.map((other) => card(state, other))];
  },
  async graph() {
    const found = await json("GET", "graph", { threshold: threshold() });
    if (!found.edges.length) return nothingYet();
    const evidence = el("div", { id: "evidence" });
    const open = ({ label, evidence: items }, line) => {
      document.querySelector(".edge.open")?.classList.remove("open");
      line.classList.add("open");
      evidence.replaceChildren(...items.map((item) => {
        const [from, to] = [item.head, item.tail].map((span) => span.map((at) => at - item.sentence_start));
        return card(state, { ...item, label, text: item.sentence, head: from, tail: to });
      }));
      evidence.scrollIntoView({ block: "nearest" });
    };
    const part = found.facts > found.edges.length ? `The ${found.edges.length} best-supported facts. ` : "";
    return [el("p", { class: "hint" }, `${part}Click an edge for its evidence.`), el("div", { class: "canvas" }, graph(found, (label) => colour(state, label), open)), evidence];
  },
};

async function draw() {
  const turn = ++drawn;
  $("relations").replaceChildren(...state.relations.map(({ name, description, examples }, n) => el("li", {}, el(
    "button", { class: colour(state, name), "aria-pressed": name === chosen, title: description ?? "", onclick: () => { chosen = name; draw(); } },
    el("kbd", {}, n + 1), el("bdi", {}, name), el("span", { class: "note" }, examples),
  ))));
  $("marking").textContent = !chosen ? "Name a relation, then mark an example of it."
    : head ? "Now select the tail. Esc cancels." : `Select or click the head of “${chosen}” in a sentence, then its tail.`;
  const children = await VIEWS[tab]().catch((error) => empty(error.message));
  if (turn !== drawn) return;
  for (const button of $("tabs").querySelectorAll("button")) button.setAttribute("aria-current", button.dataset.tab === tab);
  $("text-tools").hidden = tab !== "text";
  $("view").replaceChildren(...children.filter(Boolean));
}

async function show(next) {
  if (!state) {
    $("threshold").value = next.threshold;
    tab = next.queue.length ? "review" : "text";
  }
  state = next;
  chosen ??= state.relations[0]?.name;
  $("counts").textContent = [plural(state.documents, "document"), plural(state.sentences, "sentence"), plural(state.answers, "answer")]
    .map((part) => part.replace(" ", "\u00a0")).join(" · ");
  showEstimate(state, threshold());
  clearTimeout(polling);
  if (state.scoring) polling = setTimeout(poll, 800);
  await draw();
}

// The estimate follows the background scoring. The pair in view stays, lest a key answer another.
async function poll() {
  const [before, next] = [state, await json("GET", "state").catch(() => null)];
  if (!next || busy || state !== before) return;
  state = { ...next, queue: state.queue.length ? state.queue : next.queue };
  showEstimate(state, threshold());
  $("busy").textContent = state.scoring ? "Scoring…" : "";
  if (state.scoring) polling = setTimeout(poll, 800);
  else if (tab !== "text") draw();
}

async function upload(files) {
  for (const [name, data] of files) {
    const { added } = await json("POST", "documents", { name }, data);
    toast(added ? `Added ${plural(added, "document")}.` : "That was here already.");
  }
}

$("tabs").onclick = ({ target }) => { if (target.dataset.tab) { [tab, pages] = [target.dataset.tab, 1]; draw(); } };
$("search").oninput = () => { pages = 1; draw(); };
$("threshold").oninput = () => showEstimate(state, threshold());
$("threshold").onchange = () => draw();
$("files").onchange = ({ target }) => change("Reading…", () => upload([...target.files].map((file) => [file.name, file])).finally(() => (target.value = "")));
$("paste").onsubmit = (event) => {
  event.preventDefault();
  const line = new Blob([JSON.stringify({ id: `pasted ${state.documents + 1}`, text: event.target.text.value })]);
  change("Reading…", () => upload([["pasted.jsonl", line]]).then(() => event.target.reset()));
};
$("new-relation").onsubmit = (event) => {
  event.preventDefault();
  const { relation, description, symmetric } = event.target;
  const spec = { name: relation.value.trim(), description: description.value.trim() || null, symmetric: symmetric.checked };
  change("Fitting…", async () => {
    const next = await json("POST", "relations", {}, spec);
    chosen = spec.name;
    event.target.reset();
    document.activeElement.blur();
    return next;
  });
};
$("exports").onclick = ({ target }) => target.dataset.kind && change("Exporting…", async () => {
  const response = await request("GET", `export/${target.dataset.kind}`, { threshold: threshold() });
  const download = response.headers.get("Content-Disposition").split('"')[1];
  el("a", { href: URL.createObjectURL(await response.blob()), download }).click();
});
document.onkeydown = (event) => {
  const typing = event.target.matches("textarea, input:not([type=range], [type=checkbox], [type=file])");
  if (!state || typing || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
  const [key, item] = [event.key.toLowerCase(), tab === "review" && current()];
  const numbered = /^[1-9]$/.test(key) && state.relations[key - 1]?.name;
  if (key === "u") undo();
  else if (item && numbered) answer(item, numbered);
  else if (item && Object.hasOwn(ACTIONS, key)) ACTIONS[key][1](item);
  else if (numbered || key === "escape") {
    [chosen, head] = [numbered || chosen, numbered ? head : null];
    draw();
  }
};

change("Loading…", async () => null);
