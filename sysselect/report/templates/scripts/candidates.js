// A segment's candidates, with their differences from the choice marked.
const CANDIDATES_AT_ONCE = 40;
// Long candidates are shown fewer at a time, so that moving to their segment stays quick.
const CHARACTERS_AT_ONCE = 60_000;
const ENGINES_NAMED = 8;
const NUMBER_KEYS = 9;

function showCandidates(entry) {
  const heading = `${grouped(entry.candidates.length)} candidates, marked where they differ from the choice`;
  const label = element("div", { className: "label" }, entry.candidates.length > 1 ? heading : "Candidate");
  fill(byId("candidates"), [label, ...cardsFrom(entry, 0)]);
}

/** Make the cards from the `first` on, and a button for the rest if there are too many. */
function cardsFrom(entry, first) {
  const cards = [];
  let characters = 0;
  for (const candidate of entry.candidates.slice(first, first + CANDIDATES_AT_ONCE)) {
    cards.push(candidateCard(entry, candidate, first + cards.length));
    characters += candidate.text.length;
    if (characters > CHARACTERS_AT_ONCE) break;
  }
  const next = first + cards.length;
  if (next === entry.candidates.length) return cards;
  const more = element("button", { type: "button" }, `Show more (${grouped(entry.candidates.length - next)} left)`);
  more.addEventListener("click", () => {
    const added = cardsFrom(entry, next);
    more.replaceWith(...added);
    markCandidateInUse(entry);
    added[0].querySelector("button").focus();
  });
  return [...cards, more];
}

function candidateCard(entry, candidate, index) {
  const key = index < NUMBER_KEYS && element("kbd", {}, String(index + 1));
  const use = element(
    "button",
    { type: "button", className: "use", value: index, disabled: entry.locked },
    "Use ",
    key,
  );
  const isChosen = index === 0 && candidate.text === entry.text;
  const judged = (candidate.judges ?? []).map(([judge, score]) => `Judge (${judge}) ${score} · `).join("");
  const scores = element("span", { className: "faint scores" }, `${judged}Score ${candidate.score.toFixed(2)}`);
  const names = element(
    "div",
    { className: "names" },
    isChosen && badge("chosen"),
    engineNames(candidate),
    candidateBadges(candidate),
  );
  const head = element("div", { className: "head" }, use, names, scores);
  return element("article", { className: "candidate" }, head, candidateText(entry, candidate));
}

function engineNames({ engines }) {
  const names = element("bdi", {}, engines.slice(0, ENGINES_NAMED).join(", "));
  if (engines.length <= ENGINES_NAMED) return names;
  const summary = element("summary", {}, names, ` and ${grouped(engines.length - ENGINES_NAMED)} more`);
  return element("details", {}, summary, element("bdi", {}, engines.slice(ENGINES_NAMED).join(", ")));
}

function candidateText(entry, { text }) {
  if (!text.trim()) return element("p", { className: "faint" }, "No text");
  const marked = text === entry.text ? [] : differences(text, entry.text);
  const block = textBlock(about.target, text, [
    ...marked,
    ...hitsIn(text, text === currentText(entry) ? "choice" : "other"),
  ]);
  if (marked.length || text === entry.text) return block;
  return [block, element("p", { className: "faint" }, "It differs from the choice only in its spaces.")];
}

/** Show which candidate has the text that would ship. */
function markCandidateInUse(entry) {
  const inUse = entry.candidates.indexOf(candidateWith(entry, currentText(entry)));
  byId("candidates")
    .querySelectorAll(".use")
    .forEach((button, index) => {
      button.setAttribute("aria-pressed", index === inUse);
      button.closest("article").classList.toggle("in-use", index === inUse);
    });
}
