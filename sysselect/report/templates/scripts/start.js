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

function restoreDecisions() {
  for (const entry of entries.filter((each) => each.decision)) {
    setDecision(entry.line, decisionFor(entry, entry.decision.text, entry.decision.system));
  }
  watchStorage(setDecision);
  showProgress();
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
