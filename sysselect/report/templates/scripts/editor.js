// The box in which a translation is edited.
const editor = byId("editor");
// What the box was filled with. It turns every line end into LF, so that is not always the entry's text.
let filledWith = "";

function fillEditor(entry) {
  const text = currentText(entry);
  Object.assign(editor, { value: text, readOnly: Boolean(entry.locked), ...writingOf(about.target, text) });
  filledWith = editor.value;
  showEditorWarnings(entry);
}

function hasDraft() {
  return editor.value !== filledWith;
}

/** Give the text in the box, with the line ends that the entry has. A line of plain text cannot gain a break. */
function editedText(entry) {
  if (!hasDraft()) return currentText(entry);
  const texts = [currentText(entry), entry.source ?? "", ...entry.candidates.map((candidate) => candidate.text)];
  const lineEnd = texts.join(" ").match(/\r\n|\r|\n/)?.[0] ?? (about.isPlainText ? " " : "\n");
  return editor.value.replaceAll("\n", lineEnd);
}

function showEditorWarnings(entry) {
  fill(
    byId("warnings"),
    warningsFor(entry, editedText(entry)).map((warning) => element("li", {}, warning)),
  );
}

function startEditing() {
  editor.focus();
  editor.setSelectionRange(editor.value.length, editor.value.length);
}
