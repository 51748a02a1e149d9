"use strict";
// Users' text reaches the page only as text nodes, never as markup.
const PAGE = 50;
const MAX_DIFF_CELLS = 1e6;
const WORD = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]|(?:(?![\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}])[\p{L}\p{M}\p{N}])+\s*|\S\s*|\s+/gu;

const byId = (id) => document.getElementById(id);
const { entries, languages } = JSON.parse(byId("data").textContent);
let matching = [];

function element(tag, className, ...children) {
  const node = Object.assign(document.createElement(tag), { className });
  node.append(...children);
  return node;
}

function text(language, ...children) {
  return Object.assign(element("div", "text", ...children), { dir: "auto", lang: language });
}

function named(name, flags, repairs) {
  return element("span", "name", element("bdi", "", name), ...flags.map((flag) => element("span", "flag", flag)),
    ...repairs.map((repair) => element("span", "flag mended", `mended: ${repair}`)));
}

// The candidate, with the words outside its longest common subsequence with the choice marked.
// An empty mark shows where it lacks words of the choice.
function differences(candidate, choice) {
  const [own, other] = [candidate, choice].map((each) => each.match(WORD) ?? []);
  if (own.length * other.length > MAX_DIFF_CELLS) return [candidate];
  const [left, right] = [own, other].map((words) => words.map((word) => word.trim()));
  const common = Array.from({ length: own.length + 1 }, () => new Uint16Array(other.length + 1));
  for (let i = own.length - 1; i >= 0; i--)
    for (let j = other.length - 1; j >= 0; j--)
      common[i][j] = left[i] === right[j] ? common[i + 1][j + 1] + 1 : Math.max(common[i + 1][j], common[i][j + 1]);
  const parts = [];
  for (let i = 0, j = 0; i < own.length || j < other.length; ) {
    if (left[i] === right[j]) {
      parts.push(own[i++]);
      j++;
      continue;
    }
    if (!(parts.at(-1) instanceof Element)) parts.push(element("mark", ""));
    if (j === other.length || (i < own.length && common[i + 1][j] >= common[i][j + 1])) parts.at(-1).append(own[i++]);
    else j++;
  }
  return parts;
}

function row(label, score, content) {
  return element("div", "row", typeof label === "string" ? element("span", "label", label) : label, element("span", "number", score), content);
}

function body(entry) {
  const reasons = entry.reasons.map(([name, points]) => `${name} ${points > 0 ? "+" : ""}${points.toFixed(2)}`);
  const ranked = [...entry.candidates].sort((a, b) => (a[3].length > 0) - (b[3].length > 0) || b[2] - a[2]);
  return [
    entry.document && row("document", "", text("", entry.document)),
    entry.source && row("source", "", text(languages.source, entry.source)),
    ...entry.references.map((reference) => row("reference", "", text(languages.target, reference))),
    entry.origins.length && row("fused from", "", text("", entry.origins.join(", "))),
    reasons.length && row("over the runner-up", "", text("", reasons.join(" · "))),
    ...ranked.map(([name, candidate, score, faults, repairs]) =>
      row(named(name, faults, repairs), score.toFixed(2), text(languages.target, ...differences(candidate, entry.text)))),
  ].filter(Boolean);
}

function item(entry) {
  const summary = element("summary", "", element("span", "line", entry.line),
    named(entry.system, entry.disputed ? [...entry.flags, "disputed"] : entry.flags, entry.repairs),
    element("span", "number", entry.confidence.toFixed(2)), text(languages.target, entry.text));
  const details = element("details", "", summary);
  details.addEventListener("toggle", () => details.append(...body(entry)), { once: true });
  return details;
}

function showMore() {
  const queue = byId("queue");
  queue.append(...matching.slice(queue.children.length, queue.children.length + PAGE).map(item));
  byId("more").hidden = queue.children.length === matching.length;
}

function filter() {
  const words = byId("search").value.trim().toLowerCase();
  const system = byId("system").value;
  const shown = {
    all: () => true,
    flagged: (entry) => entry.flags.length,
    broken: (entry) => entry.candidates.some((candidate) => candidate[3].length),
  }[byId("show").value];
  const searchable = (entry) =>
    (entry.searchable ??= [entry.document, entry.source, entry.text, ...entry.candidates.map((each) => each[1])].join("\n").toLowerCase());
  matching = entries.filter((entry) => (!system || entry.system === system) && shown(entry) && (!words || searchable(entry).includes(words)));
  byId("count").value = `${matching.length} of ${entries.length}`;
  byId("queue").replaceChildren();
  showMore();
}

byId("system").append(...[...new Set(entries.map((entry) => entry.system))].sort().map((name) => new Option(name, name)));
byId("filters").addEventListener("input", filter);
byId("filters").addEventListener("submit", (event) => event.preventDefault());
byId("more").addEventListener("click", showMore);
filter();
