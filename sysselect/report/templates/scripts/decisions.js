// The reviewer's decisions, with undo. A decision has a `text`, and a `system` where that is an engine's candidate.
// One that was loaded for a line beyond this page is its whole record, which is saved again as it came.
const decisions = new Map();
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
    store(line, decision);
    hasUnsavedWork = true;
  }
}

/** Give the text that would ship for an entry now. */
function currentText(entry) {
  return decisions.get(entry.line)?.text ?? entry.text;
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
