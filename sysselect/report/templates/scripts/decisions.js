// The reviewer's decisions, with undo. A decision has a `text`, and a `system` where that is an engine's candidate.
// One that was loaded for a line beyond this page is its whole record, which is saved again as it came.
const decisions = new Map();
// For each line, the texts that have been in a decisions file. An output may hold any of them as signed off.
const savedTexts = new Map();
const undoSteps = [];
let hasUnsavedWork = false;

/** Make the decision for a text. Among engines that gave the same text, the `preferred` one is named. */
function decisionFor(entry, text, preferred) {
  const engines = candidateWith(entry, text)?.engines ?? [];
  return { text, system: engines.includes(preferred) ? preferred : engines[0] };
}

/** Set a line's decision, or remove it with null. */
function setDecision(line, decision) {
  if (decision) decisions.set(line, decision);
  else decisions.delete(line);
}

/** Make the changes in a map from lines to decisions, as one step that can be undone. */
function decide(changes) {
  const before = new Map([...changes.keys()].map((line) => [line, decisions.get(line) ?? null]));
  const changesNothing = [...changes].every(([line, decision]) => decision?.text === before.get(line)?.text);
  if (changesNothing) return;
  undoSteps.push(before);
  applyChanges(changes);
}

/** Take back the last step, and give its lines. */
function undoStep() {
  const before = undoSteps.pop() ?? new Map();
  applyChanges(before);
  return [...before.keys()];
}

function applyChanges(changes) {
  for (const [line, decision] of changes) {
    setDecision(line, decision);
    storeLine(line);
    hasUnsavedWork = true;
  }
}

/** Note that some texts for a line have been in a decisions file. */
function noteSaved(line, texts) {
  savedTexts.set(line, new Set([...(savedTexts.get(line) ?? []), ...texts]));
}

/** Give a line's record for the decisions file. Its text is null if the line has no decision. */
function recordOf(line) {
  const decision = decisions.get(line) ?? { text: null };
  const entry = entryByLine.get(line);
  const replaces = [...(savedTexts.get(line) ?? [])].filter((text) => text !== decision.text);
  const history = { replaces: replaces.length ? replaces : undefined };
  if (!entry) return { line, ...decision, ...history };
  const system = about.systems.length ? decision.system : undefined;
  const language = about.language ?? undefined;
  return {
    line,
    language,
    id: entry.id,
    source: entry.source,
    was: entry.text,
    text: decision.text,
    system,
    ...history,
  };
}

/** Make the decision that a record stands for. */
function decisionOf(record) {
  const entry = entryByLine.get(record.line);
  if (record.text === null) return null;
  return entry ? decisionFor(entry, record.text, record.system) : record;
}

function storeLine(line) {
  const record = recordOf(line);
  store(record, Boolean(savedTexts.get(line)?.has(record.text)));
}

/** Give the text that would ship for an entry now. */
function currentText(entry) {
  return decisions.get(entry.line)?.text ?? entry.text;
}

/** Name the engine of that text, unless the reviewer wrote it. */
function currentSystem(entry) {
  return (decisions.get(entry.line) ?? entry).system;
}

function isDone(entry) {
  return Boolean(entry.locked) || decisions.has(entry.line);
}

/** Name what has been done with an entry, or give null if nothing has. */
function stateOf(entry) {
  const decision = decisions.get(entry.line);
  if (!decision) return entry.locked ? "approved" : null;
  if (decision.text === entry.text) return "confirmed";
  return decision.system === undefined ? "edited" : "picked";
}
