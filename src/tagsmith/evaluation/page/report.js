// Corpus text reaches the page only as text nodes and attribute values, never as markup.
"use strict";

const PAGE = 50;
const CONTEXT = 7;

const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const state = { model: null, errors: [], selection: null, matches: [], shown: 0 };

function element(name, properties = {}, ...children) {
  const node = Object.assign(document.createElement(name), properties);
  node.append(...children);
  return node;
}

const fold = (text) => text.normalize("NFC").toLowerCase();
const grouped = (count) => count.toLocaleString("en");
const counted = (count, noun) => `${grouped(count)} ${noun}${count === 1 ? "" : "s"}`;
const isWrong = (model, token) => model.gold[token] >= 0;
const wordsOf = (start, end) => data.tokens.slice(start, end).map((at) => data.words[at]).join(" ");
const otherModel = () => data.models.find((model) => model !== state.model);

// From here on, `gold` and `predicted` have an entry for every token: -1 where it is not wrong.
for (const model of data.models) {
  for (const side of ["gold", "predicted"]) {
    const tags = new Int32Array(data.tokens.length).fill(-1);
    model.wrong.forEach((token, at) => { tags[token] = model[side][at]; });
    model[side] = tags;
  }
}

// An error is one wrong token or, where tags are spans, a stretch of wrong tokens.
function findErrors(model) {
  const errors = [];
  data.sentences.forEach((_, sentence) => {
    for (let token = data.bounds[sentence]; token < data.bounds[sentence + 1]; token++) {
      if (!isWrong(model, token)) continue;
      const last = errors.at(-1);
      const goesOn = model.spans && last?.sentence === sentence && last.tokens.at(-1) === token - 1;
      if (goesOn && last.tokens.length < CONTEXT) last.tokens.push(token);
      else errors.push({ sentence, tokens: [token] });
    }
  });
  return errors;
}

// The heat map

function commonConfusions() {
  const { wrong, gold, predicted } = state.model;
  const counts = new Map();
  for (const token of wrong) {
    const pair = gold[token] * data.tags.length + predicted[token];
    counts.set(pair, (counts.get(pair) ?? 0) + 1);
  }
  return new Map([...counts].sort((left, right) => right[1] - left[1]));
}

function drawHeatMap() {
  const size = data.tags.length;
  const query = fold(byId("tag-search").value.trim());
  const wanted = data.tags.map((tag) => fold(tag).includes(query));
  const confused = new Set();
  for (const pair of state.confusions.keys()) {
    const tags = [Math.floor(pair / size), pair % size];
    if (tags.some((tag) => wanted[tag])) tags.forEach((tag) => confused.add(tag));
  }
  const room = data.tags.some((tag) => tag.length > 10) ? 12 : 16;  // long labels leave less
  const shown = [...confused].slice(0, room);
  shown.sort((left, right) => data.tags[left].localeCompare(data.tags[right]));
  const count = (gold, predicted) => state.confusions.get(gold * size + predicted) ?? 0;
  const most = Math.max(...shown.flatMap((gold) => shown.map((tag) => count(gold, tag))));
  const heading = (tag) => element("th", { title: data.tags[tag] }, element("span", {}, data.tags[tag]));
  const row = (gold) => element("tr", {}, heading(gold),
    ...shown.map((predicted) => heatCell(gold, predicted, count(gold, predicted), most)));

  const table = byId("heat");
  table.className = `model-${byId("model").value}`;
  table.style.setProperty("--cell", `${Math.min(64, 30 * room / shown.length)}px`);
  table.replaceChildren(
    element("thead", {}, element("tr", {}, element("th"), ...shown.map(heading))),
    element("tbody", {}, ...shown.map(row)));
  const cut = confused.size > shown.length
    ? ` The ${shown.length} most confused of ${grouped(confused.size)} tags.` : "";
  byId("heat-note").textContent = shown.length
    ? `Rows are gold, columns predicted.${cut} Click a cell to see its errors.` : "No confusions.";
}

function heatCell(gold, predicted, count, most) {
  if (!count) return element("td", { className: gold === predicted ? "same" : "" });
  const label = `${data.tags[gold]} → ${data.tags[predicted]}`;
  const heat = Math.sqrt(count / most);
  const button = element("button",
    { title: `${label}: ${counted(count, "token")}`, className: heat > 0.6 ? "hot" : "" },
    count < 1000 ? count : `${(count / 1000).toFixed(count < 9950 ? 1 : 0)}k`);
  button.style.setProperty("--heat", `${10 + 90 * heat}%`);
  button.onclick = () => {
    const { model } = state;
    select(label, (token) => model.gold[token] === gold && model.predicted[token] === predicted);
    button.ariaPressed = "true";
  };
  return element("td", {}, button);
}

// The list of errors

function select(label, holds, subset = "all") {
  state.selection = holds;
  byId("heat").querySelector("[aria-pressed=true]")?.removeAttribute("aria-pressed");
  Object.assign(byId("selection"), { hidden: !holds, textContent: `${label} ✕` });
  byId("search").value = "";
  byId("subset").value = subset;
  filterErrors();
  byId("errors").scrollIntoView({ block: "nearest" });
}

function selectTags(label, isWanted) {
  const wanted = data.tags.map(isWanted);
  const { gold, predicted } = state.model;
  select(label, (token) => wanted[gold[token]] || wanted[predicted[token]]);
}

function filterErrors() {
  const { model, selection } = state;
  const other = otherModel();
  const inSubset = {
    all: () => true,
    unknown: (token) => state.unknown.has(token),
    only: (token) => !isWrong(other, token),
    both: (token) => isWrong(other, token),
  }[byId("subset").value];
  const holds = (token) => inSubset(token) && (!selection || selection(token));
  state.matches = search(state.errors.filter((error) => error.tokens.some(holds)));
  const tokens = state.matches.reduce((sum, error) => sum + error.tokens.filter(holds).length, 0);
  byId("error-count").textContent =
    counted(tokens, "token") + (model.spans ? ` in ${counted(state.matches.length, "place")}` : "");
  state.shown = 0;
  byId("error-list").replaceChildren();
  byId("error-list").parentNode.scrollTop = 0;
  showMore();
}

// Each term must occur in the error's tags or in the words shown. Hits on the error come first.
function search(errors) {
  const { gold, predicted } = state.model;
  const terms = fold(byId("search").value).split(/\s+/).filter(Boolean).map((term) => ({
    words: (data.foldedWords ??= data.words.map(fold)).map((word) => word.includes(term)),
    tags: data.tags.map((tag) => fold(tag).includes(term)),
  }));
  const onError = (error, { words, tags }) => error.tokens.some(
    (token) => words[data.tokens[token]] || tags[gold[token]] || tags[predicted[token]]);
  const nearby = (error, { words }) => data.tokens.slice(...contextOf(error)).some((at) => words[at]);
  const direct = [], indirect = [];
  for (const error of errors) {
    if (terms.every((term) => onError(error, term))) direct.push(error);
    else if (terms.every((term) => onError(error, term) || nearby(error, term))) indirect.push(error);
  }
  return direct.concat(indirect);
}

function contextOf({ sentence, tokens }) {
  return [
    Math.max(data.bounds[sentence], tokens[0] - CONTEXT),
    Math.min(data.bounds[sentence + 1], tokens.at(-1) + 1 + CONTEXT),
  ];
}

function showMore() {
  byId("error-list").append(...state.matches.slice(state.shown, state.shown += PAGE).map(errorItem));
  byId("more").hidden = state.shown >= state.matches.length;
}

function errorItem(error) {
  const { model } = state;
  const tagsOf = (side) =>
    error.tokens.map((token) => data.tags[side[token]] ?? data.tags[model.gold[token]]).join(" ");
  const verdict = element("div", { className: "verdict" },
    element("span", { className: "better" }, tagsOf(model.gold)), "→",
    element("span", { className: "worse" }, tagsOf(model.predicted)));
  const other = otherModel();
  const nameOf = (source) => other ? "AB"[data.models.indexOf(source)] : "predicted";
  if (other) {
    const answer = `${nameOf(other)}: ${tagsOf(other.predicted)}`;
    verdict.append(element("span", { className: "quiet" }, `(${answer})`));
  }
  const unknown = error.tokens.some((token) => state.unknown.has(token)) ? "unknown word · " : "";
  verdict.append(element("small", {}, `${unknown}sentence ${grouped(data.sentences[error.sentence] + 1)}`));
  if (!model.spans) {
    const [start] = error.tokens;
    return element("li", {}, verdict, context(error, [{ start, end: start + 1, className: "worse" }]));
  }
  const line = (label, source, spans, unmatched) => element("div", { className: "labelled" },
    element("small", {}, label), context(error, spanMarks(error, source.types, spans, unmatched)));
  return element("li", {}, verdict, line("gold", model, model.goldSpans, "better"),
    ...data.models.filter((source) => source.spans)
      .map((source) => line(nameOf(source), source, source.spans, "worse")));
}

function spanMarks(error, types, spans, unmatched) {
  const [from, to] = contextOf(error);
  const marks = [];
  for (let at = spans.ends.findIndex((end) => end > from); spans.starts[at] < to; at++) {
    marks.push({
      start: Math.max(from, spans.starts[at]),
      end: Math.min(to, spans.ends[at]),
      label: types[spans.types[at]],
      className: spans.matched[at] ? "" : unmatched,
    });
  }
  return marks;
}

function context(error, marks) {
  const [from, to] = contextOf(error);
  const line = element("div", { className: "context", dir: "auto" });
  if (from > data.bounds[error.sentence]) line.append("… ");
  let position = from;
  for (const { start, end, label, className } of marks) {
    const mark = element("mark", { className }, wordsOf(start, end));
    if (label) mark.append(element("small", {}, label));
    line.append(wordsOf(position, start), " ", mark, " ");
    position = end;
  }
  line.append(wordsOf(position, to), to < data.bounds[error.sentence + 1] ? " …" : "");
  return line;
}

// Tables

function sortBy(heading) {
  const table = heading.closest("table");
  const column = heading.cellIndex;
  const ascending = heading.ariaSort ? heading.ariaSort === "descending" : column === 0;
  for (const cell of heading.parentNode.cells) cell.removeAttribute("aria-sort");
  heading.ariaSort = ascending ? "ascending" : "descending";
  const rows = [...table.tBodies[0].rows].map((row) => {
    const text = row.cells[column].textContent;
    return { row, key: column ? Number(text.replaceAll(",", "").replace("−", "-")) : text };
  });
  const order = column ? (left, right) => left - right : new Intl.Collator().compare;
  rows.sort((left, right) => order(left.key, right.key) * (ascending ? 1 : -1));
  table.tBodies[0].replaceChildren(...rows.map(({ row }) => row));
}

function showModel() {
  state.model = data.models[byId("model").value];
  state.unknown = new Set(state.model.unknown);
  state.errors = findErrors(state.model);
  state.confusions = commonConfusions();
  state.selection = null;
  byId("selection").hidden = true;
  byId("subset").querySelector("[value=unknown]").disabled = !state.model.unknown;
  drawHeatMap();
  filterErrors();
}

document.addEventListener("click", ({ target }) => {
  const { tag, type, only } = target.closest("button")?.dataset ?? {};
  const heading = target.closest(".sortable thead th");
  if (heading) sortBy(heading);
  if (tag !== undefined) selectTags(tag, (name) => name === tag);
  if (type !== undefined) selectTags(type || "untyped", (name) => name !== "O" && name.slice(2) === type);
  if (only !== undefined) {
    byId("model").value = only;
    showModel();
    select("", null, "only");
  }
});
byId("model").onchange = showModel;
byId("tag-search").oninput = drawHeatMap;
byId("search").oninput = byId("subset").onchange = filterErrors;
byId("selection").onclick = () => select("", null);
byId("more").onclick = showMore;
showModel();
