// The queue, a page at a time. The page is always that of the current segment.
const PAGE = 50;
// A row shows about two lines, so its text starts at most so many characters before the search's first hit.
const CONTEXT = 16;
const ROW_CHARACTERS = 300;

// Deciding never takes a segment off this list, so that the rows stay where the reviewer left them.
let listed = [];
let position = 0;

function pageStart() {
  return position - (position % PAGE);
}

function showCount() {
  const sentences = [`${grouped(listed.length)} of ${counted(entries.length, "segment")}.`];
  if (entries.length < about.lines) {
    const rest = grouped(about.lines - entries.length);
    sentences.push(`Another ${rest} with less risk are not in this page, and are neither searched nor listed.`);
  }
  byId("count").textContent = sentences.join(" ");
}

function showPage() {
  const start = pageStart();
  const rows = listed.slice(start, start + PAGE).map((entry, index) => {
    return element("button", { type: "button", className: "row", value: start + index, tabIndex: -1 }, rowCells(entry));
  });
  fill(byId("rows"), rows);
  byId("page").textContent = rows.length ? `${grouped(start + 1)} to ${grouped(start + rows.length)}` : "";
  // A button that is truly disabled would drop the keyboard's focus.
  byId("previous-page").setAttribute("aria-disabled", start === 0);
  byId("next-page").setAttribute("aria-disabled", start + PAGE >= listed.length);
}

function rowCells(entry) {
  const whole = currentText(entry);
  const start = Math.max(0, (hitsIn(whole, "choice")[0]?.start ?? 0) - CONTEXT);
  const text = (start ? "…" : "") + whole.slice(start, start + ROW_CHARACTERS);
  const system = currentSystem(entry);
  const marks = element("div", { className: "faint names" }, system && element("bdi", {}, system), entryBadges(entry));
  return [
    element("span", { className: "faint" }, String(entry.line)),
    element("div", {}, textBlock(about.target, text, hitsIn(text, "choice")), marks),
    element("span", { className: "faint" }, entry.locked || entry.decision ? "" : `#${rankByLine.get(entry.line)}`),
  ];
}

function currentRow() {
  return byId("rows").children[position % PAGE];
}

function updateCurrentRow() {
  if (currentEntry) fill(currentRow(), rowCells(currentEntry));
}

/** Mark the current row, and scroll the list to it without moving the page. */
function markCurrentRow() {
  const rows = byId("rows");
  rows.querySelector("[aria-current]")?.removeAttribute("aria-current");
  const row = currentRow();
  if (!row) return;
  row.setAttribute("aria-current", "true");
  const lowest = row.offsetTop + row.offsetHeight - rows.clientHeight;
  rows.scrollTop = Math.min(row.offsetTop, Math.max(lowest, rows.scrollTop));
}

function showProgress() {
  const done = entries.filter(isDone).length;
  Object.assign(byId("progress"), { max: entries.length, value: done });
  byId("progress-text").textContent = `${grouped(done)} of ${grouped(entries.length)} done`;
  byId("undo").disabled = !undoSteps.length;
}
