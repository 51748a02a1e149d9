// The keyboard. help.html lists these keys for the reviewer.
const KEYS = {
  j: () => step(1),
  k: () => step(-1),
  enter: confirmAndGoOn,
  e: startEditing,
  u: undo,
  x: clearDecision,
  w: () => byId("figures")?.toggleAttribute("open"),
  s: saveDecisions,
  "/": () => byId("filters").elements.search.select(),
  "?": () => byId("help").showModal(),
};

/** Name a key. Where the layout is not Latin, or has its digits on Shift, the key's place names it. */
function keyName({ key, code }) {
  if (/^[\w/?]/.test(key)) return key.toLowerCase();
  return code.replace(/^(?:Key|Digit)/, "").toLowerCase();
}

function editorAction({ key, shiftKey }) {
  if (key === "Escape") return cancelEdit;
  return key === "Enter" && !shiftKey ? confirmAndGoOn : null;
}

function actionFor(event) {
  const { target } = event;
  if (target === editor) return editorAction(event);
  if (target.closest("#filters")) return ["Enter", "Escape"].includes(event.key) ? focusSegment : null;
  const key = keyName(event);
  if (event.ctrlKey || event.metaKey) return key === "z" && !event.shiftKey ? undo : null;
  if (event.altKey || (key === "enter" && target.closest("a, button, summary"))) return null;
  return /^[1-9]$/.test(key) ? () => pick(Number(key) - 1) : KEYS[key];
}

function handleKey(event) {
  // While an input method composes, Enter and Escape belong to it.
  if (byId("review-view").hidden || byId("help").open || event.isComposing) return;
  const action = actionFor(event);
  if (!action) return;
  event.preventDefault();
  // A key that is held down must not confirm segments that nobody has read.
  if (!(event.repeat && action === confirmAndGoOn)) action();
}
