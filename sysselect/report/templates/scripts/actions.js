// What a reviewer can do, by mouse or by key.

// So much of a text shows its language.
const EXAMPLE_CHARACTERS = 60;

/** Show the segment at a place in the list, or the nearest one. */
function goTo(place) {
  keepDraft();
  const oldPage = pageStart();
  position = Math.max(0, Math.min(place, listed.length - 1));
  if (pageStart() !== oldPage) showPage();
  showSegment(listed[position] ?? null);
  markCurrentRow();
}

/** Show a new list, at a place in it. */
function showList(found, place) {
  keepDraft();
  listed = found;
  position = place;
  showCount();
  showPage();
  goTo(place);
}

async function applyFilters() {
  const address = readFilters();
  byId("to-review").href = address;
  byId("queue").setAttribute("aria-busy", true);
  const found = await filteredEntries();
  if (!found) return;
  // A review is taken up where it was left, while a search starts at its first hit.
  showList(
    found,
    searchPattern
      ? 0
      : Math.max(
          0,
          found.findIndex((entry) => !isDone(entry)),
        ),
  );
  byId("queue").setAttribute("aria-busy", false);
  if (location.hash.startsWith("#review") && location.hash !== address) history.replaceState(null, "", address);
}

function turnPage(pages) {
  const start = pageStart() + pages * PAGE;
  if (start >= 0 && start < listed.length) goTo(start);
}

/** Put the keyboard in the segment's pane. On a phone, that also brings its top into view. */
function focusSegment() {
  const pane = byId("segment");
  pane.focus({ preventScroll: true });
  const { top } = pane.getBoundingClientRect();
  if (top < 0 || top > innerHeight / 2) pane.scrollIntoView();
}

function step(places) {
  tell("");
  goTo(position + places);
  focusSegment();
}

/** Decide on a text for the current segment, or on nothing with null. */
function settle(text) {
  const entry = currentEntry;
  if (!entry || entry.locked) return;
  decide(new Map([[entry.line, text === null ? null : decisionFor(entry, text)]]));
  showSettled();
}

function showSettled() {
  showDecision();
  updateCurrentRow();
  showProgress();
}

/** Keep what was typed, so that no way of leaving the box loses it. */
function keepDraft() {
  if (currentEntry && hasDraft()) settle(editedText(currentEntry));
}

function confirmAndGoOn() {
  if (!currentEntry) return;
  settle(editedText(currentEntry));
  if (position + 1 < listed.length) return step(1);
  tell("That was the last segment of this list.");
  focusSegment();
}

function pick(index) {
  const candidate = currentEntry?.candidates[index];
  if (!candidate) return;
  settle(candidate.text);
  focusSegment();
}

function clearDecision() {
  settle(null);
  focusSegment();
}

/** Go back to the text from before the typing. The typing is a step of its own, so that undo brings it back. */
function cancelEdit() {
  if (hasDraft()) {
    const before = new Map([[currentEntry.line, decisions.get(currentEntry.line) ?? null]]);
    keepDraft();
    decide(before);
    showSettled();
    tell("The edit is cancelled. Undo (U) brings your typing back.");
  }
  focusSegment();
}

/** Take back the last step, and show its segment. If the filters hide that, it is put in the list. */
function undo() {
  const lines = undoStep();
  if (!lines.length) return;
  const entry = lines.length === 1 && entryByLine.get(lines[0]);
  const shown = entry && !listed.includes(entry) ? listed.toSpliced(position, 0, entry) : listed;
  showList(shown, entry ? shown.indexOf(entry) : position);
  showProgress();
  tell(entry ? "" : `Took back the loaded decisions for ${namedLines(lines)}.`);
  focusSegment();
}

/** Say what was saved, and remind the reviewer of changes that may have broken something. */
function tellSaved(sentence) {
  const suspect = entries.filter(isSuspectChange).length;
  const reminder = ` There is a warning on ${counted(suspect, "change")}; the filter "Changes to check" lists them.`;
  tell(suspect ? sentence + reminder : sentence, suspect > 0);
}

function saveDecisions() {
  if (!decisions.size) return tell("There is nothing to save yet. Confirm, pick or edit a translation first.");
  download("decisions.jsonl", decisionLines());
  for (const [line, { text }] of decisions) {
    noteSaved(line, [text]);
    storeLine(line);
  }
  hasUnsavedWork = false;
  tellSaved(`Saved ${counted(decisions.size, "decision")}. To apply them, run sysselect combine again with --review.`);
}

function saveTranslation() {
  const obstacle = obstacleToTranslation();
  if (obstacle) return tell(`${obstacle} Save the decisions, and run sysselect combine again with --review.`, true);
  download("translation.txt", translationLines());
  tellSaved(`Saved all ${counted(about.lines, "line")}, with sysselect's choice wherever you have decided nothing.`);
}

async function loadDecisions(file) {
  let loaded;
  try {
    loaded = readDecisions(await file.arrayBuffer());
  } catch (error) {
    const cause = error instanceof Refusal ? error.message : "The file cannot be read.";
    return tell(`${cause} Nothing was loaded.`, true);
  }
  const records = [...loaded.values()];
  if (!mayBeForOtherJob(records)) return addRecords(records);
  // The page cannot tell close languages apart, but the reviewer can.
  const example = String(records.find((record) => record.was).was).slice(0, EXAMPLE_CHARACTERS);
  const doubt = `The file may be for another language or job: it replaces texts that no engine gave here, such as “${example}”.`;
  offer(`${doubt} Nothing was loaded.`, "Load it all the same", () => addRecords(records));
}

/** Add a file's records to the decisions. Where the page has another text, that stays until the reviewer says so. */
function addRecords(records) {
  const isConflict = ({ line, text }) => decisions.has(line) && decisions.get(line).text !== text;
  const { true: conflicts = [], false: others = [] } = Object.groupBy(records, isConflict);
  takeRecords(others);
  const sentences = [`Loaded ${counted(others.length, "decision")}.`];
  const beyond = others.filter(({ line }) => !entryByLine.has(line)).length;
  if (beyond) {
    sentences.push(`This page lacks the segments of ${grouped(beyond)}, which are unchecked but will be saved again.`);
  }
  if (conflicts.length) offerConflicts(conflicts, sentences);
  else tell(sentences.join(" "));
}

/** Make the decisions of a file's records, as one step that can be undone. */
function takeRecords(records) {
  for (const { line, text, replaces } of records) noteSaved(line, [text, ...(replaces ?? [])]);
  decide(new Map(records.map((record) => [record.line, decisionOf(record)])));
  showList(listed, position);
  showProgress();
}

/** Say, after some `sentences`, which of a file's records differ from the page's decisions, and offer to take them. */
function offerConflicts(records, sentences) {
  const lines = namedLines(records.map(({ line }) => line));
  const message = [...sentences, `The file has another text for ${lines}, where your own was kept.`].join(" ");
  offer(message, "Use the file's instead", () => {
    takeRecords(records);
    tell(`Took the file's text for ${lines}. Undo brings yours back.`);
  });
}

/** Warn the reviewer with a `message`, beside a button with a `label` that takes an `action`. */
function offer(message, label, action) {
  tell(message, true);
  const button = element("button", { type: "button" }, label);
  button.addEventListener("click", () => {
    action();
    focusSegment();
  });
  byId("message").append(button);
}
