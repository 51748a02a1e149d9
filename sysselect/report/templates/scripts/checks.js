// Pointing out what an edit breaks. It may follow either the source or the choice, since each can be right.

// An entry lists its own placeholders. These are the commonest forms, so that a new or mistyped one is seen too.
const USUAL_PLACEHOLDER = String.raw`\{\{?[\w.]*\}\}?|(?<![\d%])%(?:\d\$|\(\w+\))?[sdif@](?![a-z])|</?[A-Za-z]\w*/?>`;
const UNNUMBERED_DIRECTIVE = /^%[^$({<%]*[A-Za-z@]$/;
const TAG_NAME = /^<(\/?)([\w:.-]+)[^]*(?<!\/)>$/;
const NUMBER = /(?:(?<![^\s(])[-−])?\p{Nd}+(?:[.,'’٫٬]\p{Nd}+|[ \u00a0\u202f]\p{Nd}{3}(?!\p{Nd}))*/gu;
const THOUSANDS_SEPARATOR = /[^\d-](?=\d{3}(?!\d))/g;

/** Give a sentence for each thing that is wrong with a text for an entry. */
function warningsFor(entry, text) {
  if (text === entry.text) return entry.doubts ?? [];
  if (!text.trim()) return ["The translation is empty."];
  const candidate = candidateWith(entry, text);
  const found = [
    ...(candidate?.faults ?? []).map((fault) => about.meanings[fault]),
    ...(candidate?.breaches ?? []).map((breach) => `The translation ${breach}.`),
  ];
  if (found.length) return found;
  return [...placeholderWarnings(entry, text), ...numberWarnings(entry, text), ...lengthWarnings(entry, text)];
}

/** Tell whether the reviewer has changed an entry into a text that has a warning. */
function isSuspectChange(entry) {
  const text = currentText(entry);
  return text !== entry.text && warningsFor(entry, text).length > 0;
}

/** Give the texts that an edit may follow. A choice that has the fault in question is not one of them. */
function modelsFor(entry, fault) {
  const models = entry.source === undefined ? [] : [entry.source];
  return entry.flags?.includes(fault) ? models : [...models, entry.text];
}

function placeholderPattern(entry) {
  const longestFirst = (entry.placeholders ?? []).toSorted((one, other) => other.length - one.length);
  // A letter after $name makes another name, while one after %s is just text.
  const whole = (item) => literally(item) + (/^[$:@].*\w$/.test(item) ? "(?!\\w)" : "");
  return new RegExp([...longestFirst.map(whole), USUAL_PLACEHOLDER].join("|"), "g");
}

function placeholderWarnings(entry, text) {
  const pattern = placeholderPattern(entry);
  const own = text.match(pattern) ?? [];
  const models = modelsFor(entry, "markup").map((model) => model.match(pattern) ?? []);
  const mismatches = compareItems("placeholder", own, models);
  if (mismatches.length || !models.length) return mismatches;
  const directives = (items) => items.filter((item) => UNNUMBERED_DIRECTIVE.test(item)).join(" ");
  if (!models.some((model) => directives(model) === directives(own))) {
    return [`The placeholders must keep their order: ${directives(models[0])}`];
  }
  return models.every(isWellNested) && !isWellNested(own) ? ["The tags are out of order."] : [];
}

/** Tell whether each closing tag closes the latest open one. Tags that are never closed, such as <br>, do not count. */
function isWellNested(items) {
  const tags = items.map((item) => item.match(TAG_NAME)).filter(Boolean);
  const closed = new Set(tags.filter(([, closes]) => closes).map(([, , name]) => name));
  const open = [];
  for (const [, closes, name] of tags) {
    if (closes && open.pop() !== name) return false;
    if (!closes && closed.has(name)) open.push(name);
  }
  return true;
}

function numberWarnings(entry, text) {
  const pattern = placeholderPattern(entry);
  const numbersOf = (each) => each.replace(pattern, "_").match(NUMBER) ?? [];
  return compareItems("number", numbersOf(text), modelsFor(entry, "number").map(numbersOf), valueOfNumber);
}

/** Write a number in one way, whatever its digits and separators. */
function valueOfNumber(written) {
  const ascii = written.replace(/\p{Nd}/gu, valueOfDigit).replace("−", "-");
  const pointed = ascii.replace(THOUSANDS_SEPARATOR, "").replace(/[^\d-]/g, ".");
  return pointed.replace(/^0+(?=\d)/, "");
}

/** Unicode lays out every script's digits from 0 to 9 in a row. */
function valueOfDigit(digit) {
  let before = 0;
  while (/\p{Nd}/u.test(String.fromCodePoint(digit.codePointAt(0) - before - 1))) before++;
  return before % 10;
}

/** Name the items that all the `models` have more of than `own`, or all have fewer of. `keyOf` says which are alike. */
function compareItems(noun, own, models, keyOf = (item) => item) {
  if (!models.length) return [];
  const ownGroups = Map.groupBy(own, keyOf);
  const modelGroups = models.map((model) => Map.groupBy(model, keyOf));
  const warnings = [];
  for (const [key, [item]] of Map.groupBy([...models.flat(), ...own], keyOf)) {
    const count = ownGroups.get(key)?.length ?? 0;
    const expected = modelGroups.map((groups) => groups.get(key)?.length ?? 0);
    if (count < Math.min(...expected)) warnings.push(`The ${noun} ${item} is missing.`);
    if (count > Math.max(...expected)) warnings.push(`The ${noun} ${item} was added.`);
  }
  const hasFewer = models.every((model) => own.length < model.length);
  return hasFewer && !warnings.length ? [`A ${noun} is missing.`] : warnings;
}

/** Measure the text as it is displayed, without tags and the sign of a shortcut key. */
function lengthWarnings({ limit }, text) {
  if (!limit) return [];
  let shown = text.replace(/<\/?[A-Za-z][^<>]*>/g, "").replace(/&#?\w+;/g, "?");
  for (const sign of limit.shortcutSigns) shown = shown.replace(sign, "");
  const length = limit.inBytes ? new TextEncoder().encode(shown).length : [...shown.normalize()].length;
  const size = counted(length, limit.inBytes ? "byte" : "character");
  return length > limit.size ? [`The translation has ${size}, and the limit is ${grouped(limit.size)}.`] : [];
}
