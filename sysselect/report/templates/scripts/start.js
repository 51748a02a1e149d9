// Connecting the controls, and showing the view that the address names.
const BUTTONS = {
  confirm: confirmAndGoOn,
  edit: startEditing,
  clear: clearDecision,
  previous: () => step(-1),
  next: () => step(1),
  "previous-page": () => turnPage(-1),
  "next-page": () => turnPage(1),
  undo,
  load: () => byId("file").click(),
  save: saveDecisions,
  "save-translation": saveTranslation,
  "open-help": () => byId("help").showModal(),
};

function showView() {
  const [name, query] = location.hash.split("?");
  const view = name === "#review" ? "review" : "summary";
  for (const each of ["summary", "review"]) {
    byId(`${each}-view`).hidden = each !== view;
    byId(`to-${each}`).setAttribute("aria-current", each === view);
  }
  if (view !== "review") return;
  showFilters(query);
  applyFilters();
  scrollTo(0, 0);
  byId("segment").focus({ preventScroll: true });
}

/** Take the decisions that the report was made with, and then those that the browser has kept. */
function restoreDecisions() {
  for (const { line, decision } of entries.filter((each) => each.decision)) {
    setDecision(line, decisionOf({ line, ...decision }));
    noteSaved(line, [decision.text, ...decision.replaces]);
  }
  const unfit = [];
  watchStorage(({ record, isSaved }) => {
    const entry = entryByLine.get(record.line);
    const replaces = record.replaces ?? [];
    noteSaved(record.line, isSaved ? [record.text, ...replaces] : replaces);
    if (entry?.locked) {
      if (!isSaved && ![null, entry.text].includes(record.text)) unfit.push(record.line);
    } else if (!entry?.decision || isNewer(record, isSaved, entry.decision)) {
      setDecision(record.line, decisionOf(record));
    }
  });
  if (unfit.length) tell(`Your unsaved text for ${namedLines(unfit)} is left out: the input now has it locked.`, true);
  showProgress();
}

/** Tell whether a stored record comes after the `decision` of the report. Unsaved work always counts as newer. */
function isNewer(record, isSaved, decision) {
  const knowsOfIt = [record.text, ...(record.replaces ?? [])].includes(decision.text);
  return knowsOfIt || (!isSaved && record.text !== null);
}

/** Show what another tab of this report has decided, unless that would wipe out some typing. */
function followOtherTab() {
  if (!hasDraft()) showList(listed, position);
  showProgress();
}

/** Call `action` with the number of the button, among those that match a selector, that is clicked in a container. */
function onNumberedClick(container, selector, action) {
  byId(container).addEventListener("click", ({ target }) => {
    const button = target.closest(selector);
    if (button) action(Number(button.value));
  });
}

function connectControls() {
  for (const [id, action] of Object.entries(BUTTONS)) byId(id).addEventListener("click", action);
  onNumberedClick("rows", ".row", (place) => step(place - position));
  onNumberedClick("candidates", ".use", pick);
  byId("filters").addEventListener("input", applyFilters);
  byId("filters").addEventListener("submit", (event) => event.preventDefault());
  byId("file").addEventListener("change", async ({ target }) => {
    if (target.files.length) await loadDecisions(target.files[0]);
    // Otherwise choosing the same file again would be no change.
    target.value = "";
  });
  editor.addEventListener("input", () => showEditorWarnings(currentEntry));
  editor.addEventListener("blur", keepDraft);
}

function connectWindow() {
  addEventListener("keydown", handleKey);
  addEventListener("hashchange", showView);
  addEventListener("storage", followOtherTab);
  addEventListener("pagehide", keepDraft);
  addEventListener("beforeunload", (event) => {
    keepDraft();
    if (isStorageRefused && hasUnsavedWork) event.preventDefault();
  });
}

addFilterOptions();
fillLegend();
restoreDecisions();
connectControls();
connectWindow();
showView();
