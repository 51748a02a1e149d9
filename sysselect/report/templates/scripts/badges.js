// The badges, each with its meaning as a tooltip and in the help.
const BADGES = {
  chosen: ["chosen", "sysselect chose this candidate."],
  confirmed: ["done", "You kept sysselect's choice."],
  picked: ["done", "You picked another candidate."],
  edited: ["done", "You wrote a text that no engine gave."],
  approved: ["done", "A person approved or locked this text in the input, so it cannot be changed here."],
  check: ["alert", "Your text may have a broken placeholder, number or other rule."],
  disputed: ["alert", "A number, a negation or a question of the choice is in doubt."],
  term: ["alert", "The choice misses a term of the glossary."],
  forbidden: ["alert", "The choice has a term that the glossary forbids."],
  length: ["alert", "The choice is longer than the segment's limit."],
  "ruled out": ["neutral", "This candidate could not win: it has a likely error, or its engine has a weight of 0."],
  mended: ["neutral", "Mechanical damage was repaired before the candidate competed. The mended text is shown."],
  fused: ["neutral", "The choice was put together from parts of several candidates."],
};

/** Make the badge with a name, or that of a fault. `label` is what it shows. */
function badge(name, label = name) {
  const [style, meaning] = BADGES[name] ?? ["alert", about.meanings[name] ?? ""];
  return element("span", { className: `badge ${style}`, title: meaning }, label);
}

/** Give the badges of an entry: those of its decision, or else those of its choice. */
function entryBadges(entry) {
  const state = stateOf(entry);
  if (currentText(entry) !== entry.text) return [badge(state), isSuspectChange(entry) && badge("check")];
  const names = [state, ...(entry.flags ?? []), entry.disputed && "disputed", entry.fused && "fused"];
  return names.filter(Boolean).map((name) => badge(name));
}

function candidateBadges(candidate) {
  const repairs = new Set(candidate.repairs?.flatMap(([, own]) => own));
  const alerts = [
    ...(candidate.faults ?? []).map((fault) => badge(fault)),
    ...(candidate.breaches ?? []).map((breach) => element("span", { className: "badge alert" }, breach)),
  ];
  return [
    ...alerts,
    candidate.barred && !alerts.length && badge("ruled out"),
    ...[...repairs].map((repair) => badge("mended", `mended: ${repair}`)),
  ];
}

function fillLegend() {
  const badges = [...Object.keys(BADGES), ...Object.keys(about.meanings)].map((name) => badge(name));
  fill(
    byId("legend"),
    badges.flatMap((each) => [element("dt", {}, each), element("dd", {}, each.title)]),
  );
}
