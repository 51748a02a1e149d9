// The pane that shows one segment.
let currentEntry = null;
let areFiguresOpen = false;

/** Show an entry, or nothing with null. */
function showSegment(entry) {
  currentEntry = entry;
  byId("segment").classList.toggle("empty", !entry);
  if (!entry) return;
  byId("line").textContent = `Line ${entry.line}`;
  const place = [entry.document, entry.id].filter(Boolean).join(" · ");
  fill(byId("place"), [element("bdi", {}, markedPieces(place, hitsIn(place, "other")))]);
  byId("source").hidden = entry.source === undefined;
  fill(byId("source"), labelledText("Source", about.source, entry.source ?? "", "source"));
  fill(byId("why"), reasons(entry));
  fill(
    byId("references"),
    (entry.references ?? []).flatMap((text) => labelledText("Reference", about.target, text, "other")),
  );
  showCandidates(entry);
  showDecision();
  byId("segment").scrollTop = 0;
  byId("source").scrollTop = 0;
}

/** Bring up to date all that depends on the decision. Nothing is rebuilt, so no click or focus is lost. */
function showDecision() {
  const entry = currentEntry;
  if (!entry) return;
  fillEditor(entry);
  fill(byId("state"), entryBadges(entry));
  fill(byId("forms"), siblingForms(entry));
  markCandidateInUse(entry);
  byId("edit").disabled = Boolean(entry.locked);
  byId("clear").disabled = !decisions.has(entry.line);
}

function labelledText(label, language, text, part) {
  return [element("div", { className: "label" }, label), textBlock(language, text, hitsIn(text, part))];
}

/** Show the forms of an entry that has several, such as a plural, and say if they no longer come from one engine. */
function siblingForms(entry) {
  const forms = formsByEntry.get(entry.formOf) ?? [];
  if (forms.length < 2) return [];
  const row = (form) =>
    element(
      "div",
      { className: "form" },
      element(form === entry ? "strong" : "span", { className: "faint" }, `Line ${form.line}`),
      textBlock(about.target, currentText(form)),
      element("bdi", { className: "faint" }, currentSystem(form) ?? "edited"),
    );
  const owners = forms.map((form) => !form.locked && candidateWith(form, currentText(form))?.engines).filter(Boolean);
  const isMixed = owners.length > 1 && !owners[0].some((engine) => owners.every((own) => own.includes(engine)));
  const warning = "These forms now come from different engines. Check that their wording matches.";
  return [
    element("div", { className: "label" }, "All the forms of this entry"),
    ...forms.map(row),
    isMixed && element("p", { className: "notice warning" }, warning),
  ];
}

function reasons(entry) {
  const label = element("div", { className: "label" }, "Why ", element("bdi", {}, entry.system), " was chosen");
  return [label, element("p", {}, entry.why.join(" ")), entry.leads && figures(entry)];
}

/** Show the points by which each theme favours the choice over the runner-up, and their sum. */
function figures({ leads, rival }) {
  const signed = new Intl.NumberFormat("en", { signDisplay: "exceptZero", minimumFractionDigits: 2 });
  const row = ([label, points]) =>
    element("tr", {}, element("td", {}, label), element("td", {}, signed.format(points)));
  const margin = leads.reduce((sum, [, points]) => sum + points, 0);
  const table = element("table", { className: "plain" }, leads.map(row), row(["Lead in all", margin]));
  const summary = element("summary", {}, "Points over ", element("bdi", {}, rival));
  const details = element("details", { id: "figures", open: areFiguresOpen }, summary, table);
  details.addEventListener("toggle", () => (areFiguresOpen = details.open));
  return details;
}
