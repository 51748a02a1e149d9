// What a reviewer can do, by mouse or by key.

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

function cancelEdit() {
  fillEditor(currentEntry);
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
  tell(entry ? "" : `Took back ${counted(lines.length, "loaded decision")}.`);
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
  decide(loaded);
  showList(listed, position);
  showProgress();
  const beyond = [...loaded.keys()].filter((line) => !entryByLine.has(line)).length;
  const caveat = ` This page lacks the segments of ${grouped(beyond)}, which are unchecked but will be saved again.`;
  tell(`Loaded ${counted(loaded.size, "decision")}.${beyond ? caveat : ""}`);
}
