// The decisions file, and the finished translation.

// A browser needs a file's address only until its download has begun.
const DOWNLOAD_MILLISECONDS = 60_000;
const JOB_DIGITS_IN_NAME = 6;

/** Why a decisions file is refused. */
class Refusal extends Error {}

/** Name a file after the report, the language and the job, so that those of several jobs are not mixed up. */
function fileName(ending) {
  const report = location.pathname.match(/([^/]*?)(?:\.\w+)?$/)[1];
  const spelt = new URLSearchParams(`name=${report}`).get("name");
  return [spelt, about.language, about.job.slice(0, JOB_DIGITS_IN_NAME), ending].filter(Boolean).join("-");
}

function download(ending, lines) {
  const href = URL.createObjectURL(
    new Blob(
      lines.map((line) => `${line}\n`),
      { type: "application/octet-stream" },
    ),
  );
  element("a", { href, download: fileName(ending) }).click();
  setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_MILLISECONDS);
}

/** Give the lines of the decisions file, in the order of the input. */
function decisionLines() {
  const lines = [...decisions.keys()].sort((one, other) => one - other);
  // JSON allows these raw, but many readers of lines would break a record at them.
  const escaped = (separator) => `\\u${separator.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return lines.map((line) => JSON.stringify(recordOf(line)).replace(/[\x85\u2028\u2029]/g, escaped));
}

/** Say why the page cannot give the finished translation, or give null if it can. */
function obstacleToTranslation() {
  if (!about.isPlainText) return "The input is not plain text, and the page cannot write its format.";
  if (entries.length === about.lines) return null;
  return `This page holds only ${grouped(entries.length)} of the ${counted(about.lines, "line")}.`;
}

/** Give a line for each segment, as sysselect writes plain text. */
function translationLines() {
  const oneLine = (text) =>
    text.includes("\n")
      ? text
          .split(/[\r\n]+/)
          .filter(Boolean)
          .join(" ")
      : text;
  return entries.toSorted((one, other) => one.line - other.line).map((entry) => oneLine(currentText(entry)));
}

/** Read the bytes of a decisions file into a map from lines to records. One bad line refuses all of it. */
function readDecisions(bytes) {
  const loaded = new Map();
  decoded(bytes)
    .split("\n")
    .forEach((json, index) => {
      if (!json.trim()) return;
      const record = parsedRecord(json);
      const cause = record ? causeToRefuse(record, loaded) : "is not a decision with a line and a text";
      if (cause) throw new Refusal(`Line ${index + 1} of the file ${cause}.`);
      loaded.set(record.line, record);
    });
  if (!loaded.size) throw new Refusal("The file has no decisions.");
  return loaded;
}

function decoded(bytes) {
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    throw new Refusal("The file is not UTF-8 text.");
  }
}

function parsedRecord(json) {
  try {
    const record = JSON.parse(json);
    const hasTexts = [record.text, ...(record.replaces ?? [])].every((text) => typeof text === "string");
    return Number.isInteger(record.line) && record.line > 0 && hasTexts ? record : null;
  } catch {
    return null;
  }
}

function causeToRefuse(record, loaded) {
  const segment = `segment ${record.line}`;
  if (!mayBeOwnLanguage(record.language)) {
    return `is for a translation into ${record.language}, but this one is into ${about.language}`;
  }
  if (record.line > about.lines) return `is for ${segment}, but this input has only ${grouped(about.lines)}`;
  if ((loaded.get(record.line) ?? record).text !== record.text) return `gives ${segment} a second text`;
  const entry = entryByLine.get(record.line);
  return !entry || isMadeFor(record, entry) ? null : `was not made for the text that ${segment} has here`;
}

/** Go by the source and the id, as combine --review does, and only without them by the old choice. */
function isMadeFor(record, entry) {
  const plain = (text) =>
    String(text)
      .normalize()
      .replace(/[\u00a0\u202f]/g, " ")
      .trim();
  const isGiven = (value) => value !== undefined && value !== null;
  const shared = ["source", "id"].filter((name) => isGiven(record[name]) && isGiven(entry[name]));
  if (shared.length) return shared.every((name) => plain(record[name]) === plain(entry[name]));
  const choices = [entry.text, ...entry.candidates.map((candidate) => candidate.text).filter(plain)];
  return isGiven(record.was) && choices.map(plain).includes(plain(record.was));
}
