// Telling whether decisions were made for this job. One source serves many target languages.

/** Tell whether a tag may name this page's language: de and de-DE may be one, and zh-CN and zh-TW may not. */
function mayBeOwnLanguage(tag) {
  if (!tag || !about.language) return true;
  try {
    const both = [tag, about.language].map((each) => new Intl.Locale(each.replaceAll("_", "-")));
    const [one, other] = both;
    if (one.language !== other.language) return false;
    if (one.region && other.region && one.region !== other.region) return false;
    return !both.every((each) => each.script || each.region) || one.maximize().script === other.maximize().script;
  } catch {
    return false;
  }
}

/** Count the records whose old choice shows a language, and those of them that replace a text of this page. */
function countKnown(records) {
  const showsLanguage = ({ line, was }) => entryByLine.has(line) && was && was !== entryByLine.get(line).source;
  const isKnown = ({ line, was, replaces }) => {
    const entry = entryByLine.get(line);
    return [was, ...(replaces ?? [])].some((text) => text === entry.text || candidateWith(entry, text));
  };
  const telling = records.filter(showsLanguage);
  return { telling: telling.length, known: telling.filter(isKnown).length };
}

/** Tell whether records for these sources are surely in this page's language. */
function wereMadeHere(records) {
  const { telling, known } = countKnown(records);
  return records.every((record) => mayBeOwnLanguage(record.language)) && 2 * known > telling;
}

/** Tell whether the records that do not prove their job, by a language and a source, mostly replace other texts. */
function mayBeForOtherJob(records) {
  const isProven = ({ language, source, line }) =>
    language && about.language && source && entryByLine.get(line)?.source;
  const { telling, known } = countKnown(records.filter((record) => !isProven(record)));
  return telling > 0 && 2 * known <= telling;
}
