// The report's data. entries.py describes an entry, and leaves out its empty fields.
const LINES_NAMED = 30;
const { about, entries } = JSON.parse(document.getElementById("data").textContent);
const entryByLine = new Map(entries.map((entry) => [entry.line, entry]));
// The entries come in the order of their risk.
const rankByLine = new Map(entries.map((entry, index) => [entry.line, index + 1]));
const formsByEntry = Map.groupBy(
  entries.filter((entry) => entry.formOf).sort((one, other) => one.line - other.line),
  (entry) => entry.formOf,
);

/** Write a number with its noun, such as "1 segment" or "2,000 segments". */
function counted(count, noun) {
  return `${grouped(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/** Name some lines, such as "line 3" or "lines 3, 7". */
function namedLines(lines) {
  const named = lines.toSorted((one, other) => one - other).slice(0, LINES_NAMED);
  const rest = lines.length > LINES_NAMED ? ` and ${grouped(lines.length - LINES_NAMED)} more` : "";
  return `line${lines.length === 1 ? "" : "s"} ${named.join(", ")}${rest}`;
}

function grouped(number) {
  return number.toLocaleString("en");
}

/** Escape a text so that a regular expression matches just that. */
function literally(text) {
  return text.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");
}

/** Find the candidate of an entry that has a text, if there is one. */
function candidateWith(entry, text) {
  return entry.candidates.find((candidate) => candidate.text === text);
}
