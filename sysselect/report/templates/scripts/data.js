// The report's data. entries.py describes an entry, and leaves out its empty fields.
const { about, entries } = JSON.parse(document.getElementById("data").textContent);
const entryByLine = new Map(entries.map((entry) => [entry.line, entry]));

/** Write a number with its noun, such as "1 segment" or "2,000 segments". */
function counted(count, noun) {
  return `${grouped(count)} ${noun}${count === 1 ? "" : "s"}`;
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
