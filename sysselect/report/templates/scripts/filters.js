// Which segments the queue lists. The filters live in the page's address, so that links, Back and a reload agree.
const DEFAULT_FILTERS = { search: "", within: "all", show: "all", engine: "", order: "risk" };
// A long search pauses after so much work, so that the page keeps answering keys.
const SLICE_MILLISECONDS = 25;

const SEGMENT_TESTS = {
  all: () => true,
  open: (entry) => !isDone(entry),
  done: (entry) => decisions.has(entry.line),
  changed: (entry) => currentText(entry) !== entry.text,
  suspect: isSuspectChange,
  slipped: (entry) => about.slips.includes(entry.line),
  // The summary's counts lead here, and they leave out what was decided before the report was made.
  doubted: (entry) => entry.doubts && !entry.decision,
  flagged: (entry) => entry.flags && !entry.decision,
  disputed: (entry) => entry.disputed && !entry.decision,
};

const SEARCHED_TEXTS = {
  choice: (entry) => [currentText(entry)],
  source: (entry) => [entry.source],
  all: (entry) => [
    ...[currentText(entry), entry.source, entry.document, entry.id],
    ...(entry.references ?? []),
    ...entry.candidates.map((candidate) => candidate.text),
  ],
};

let filters = DEFAULT_FILTERS;
let searchPattern = null;

function addFilterOptions() {
  const { show, engine } = byId("filters").elements;
  engine.append(...about.systems.map((name) => new Option(name, name)));
  show.append(...about.faults.map((fault) => new Option(`Fault: ${fault}`, `fault:${fault}`)));
  show.append(...about.repairs.map((repair) => new Option(`Repair: ${repair}`, `repair:${repair}`)));
}

/** Set the form from the query of an address. What the form does not offer gets its default. */
function showFilters(query) {
  const given = new URLSearchParams(query);
  for (const [name, usual] of Object.entries(DEFAULT_FILTERS)) {
    const control = byId("filters").elements[name];
    control.value = given.get(name) ?? usual;
    if (control.selectedIndex === -1) control.value = usual;
  }
}

/** Take the filters from the form, and give the address that stands for them. */
function readFilters() {
  filters = Object.fromEntries(new FormData(byId("filters")));
  const words = filters.search.trim();
  const forms = new Set(["NFC", "NFD"].map((form) => literally(words.normalize(form)).replace(/\s+/g, "\\s+")));
  searchPattern = words ? new RegExp([...forms].join("|"), "giu") : null;
  const unusual = Object.entries(filters).filter(([name, value]) => value !== DEFAULT_FILTERS[name]);
  return unusual.length ? `#review?${new URLSearchParams(unusual)}` : "#review";
}

/** Give the ranges of a text that the search matches. `part` says whether it is the choice, the source or other. */
function hitsIn(text, part) {
  if (!searchPattern || !["all", part].includes(filters.within)) return [];
  return [...text.matchAll(searchPattern)].map((hit) => ({
    start: hit.index,
    end: hit.index + hit[0].length,
    kind: "hit",
  }));
}

/** With a filter on candidates, the engine is the one that has the fault or the repair. Else it is the chosen one. */
function passesFilters(entry) {
  const { show, engine } = filters;
  const isWanted = (name) => !engine || name === engine;
  if (show in SEGMENT_TESTS) return isWanted(entry.system) && SEGMENT_TESTS[show](entry);
  const [kind, name] = show.split(":");
  const hasMark = (marks) => marks && (!name || marks.includes(name));
  if (kind === "broken" || kind === "fault") {
    return entry.candidates.some((candidate) => hasMark(candidate.faults) && candidate.engines.some(isWanted));
  }
  return entry.candidates.some((candidate) =>
    candidate.repairs?.some(([own, repairs]) => isWanted(own) && hasMark(repairs)),
  );
}

function matchesSearch(entry) {
  return (
    !searchPattern || SEARCHED_TEXTS[filters.within](entry).some((text) => text && text.search(searchPattern) >= 0)
  );
}

/** List the entries that the filters let through, or give null if the filters change before that is done. */
async function filteredEntries() {
  const started = filters;
  const named = entryByLine.get(Number(filters.search.trim().match(/^\d+$/)));
  const found = [];
  let pauseAt = performance.now() + SLICE_MILLISECONDS;
  for (const entry of entries) {
    if (entry !== named && passesFilters(entry) && matchesSearch(entry)) found.push(entry);
    if (performance.now() < pauseAt) continue;
    await new Promise((resume) => setTimeout(resume));
    if (filters !== started) return null;
    pauseAt = performance.now() + SLICE_MILLISECONDS;
  }
  if (filters.order === "line") found.sort((one, other) => one.line - other.line);
  return named && passesFilters(named) ? [named, ...found] : found;
}
