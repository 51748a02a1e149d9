// Finding the words in which a candidate differs from the choice.
const UNSPACED = String.raw`[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]`;
const WORD = new RegExp(String.raw`${UNSPACED}\p{M}*|(?:(?!${UNSPACED})[\p{L}\p{M}\p{N}])+|\S\p{M}*`, "gu");
// Longer texts are aligned a window of so many words at a time, which keeps the time linear in their length.
const WINDOW = 200;

/** Give the ranges of a candidate's words that the choice lacks, and empty ranges where it lacks the choice's. */
function differences(candidate, choice) {
  const words = [...candidate.matchAll(WORD)];
  const numbers = new Map();
  const numbered = (word) => numbers.get(word) ?? numbers.set(word, numbers.size).size - 1;
  const own = words.map((word) => numbered(word[0]));
  const other = (choice.match(WORD) ?? []).map(numbered);

  const ranges = [];
  let ownNext = 0;
  let otherNext = 0;
  for (const [ownAt, otherAt] of [...commonWords(own, other), [own.length, other.length]]) {
    if (ownAt > ownNext) {
      const last = words[ownAt - 1];
      ranges.push({ start: words[ownNext].index, end: last.index + last[0].length, kind: "differs" });
    } else if (otherAt > otherNext) {
      const at = words[ownAt]?.index ?? candidate.length;
      ranges.push({ start: at, end: at, kind: "gap" });
    }
    ownNext = ownAt + 1;
    otherNext = otherAt + 1;
  }
  return ranges;
}

/** Pair the places of a common subsequence of two lists. It is the longest if what differs fits in one window. */
function commonWords(own, other) {
  const ending = [];
  let ownEnd = own.length;
  let otherEnd = other.length;
  while (ownEnd && otherEnd && own[ownEnd - 1] === other[otherEnd - 1]) ending.push([--ownEnd, --otherEnd]);

  const pairs = [];
  let ownStart = 0;
  let otherStart = 0;
  while (ownStart < ownEnd && otherStart < otherEnd) {
    const ownWindow = own.slice(ownStart, Math.min(ownEnd, ownStart + WINDOW));
    const otherWindow = other.slice(otherStart, Math.min(otherEnd, otherStart + WINDOW));
    const found = longestCommon(ownWindow, otherWindow);
    const isLast = ownStart + WINDOW >= ownEnd && otherStart + WINDOW >= otherEnd;
    // The later pairs of a window are forced by its edge, so they are looked for again in the next one.
    const kept = isLast ? found : found.slice(0, Math.ceil(found.length / 2));
    pairs.push(...kept.map(([ownAt, otherAt]) => [ownStart + ownAt, otherStart + otherAt]));
    if (isLast) break;
    const [ownLast, otherLast] = kept.at(-1) ?? [WINDOW - 1, WINDOW - 1];
    ownStart += ownLast + 1;
    otherStart += otherLast + 1;
  }
  return pairs.concat(ending.reverse());
}

/** Pair the places of the longest common subsequence of two short lists, by dynamic programming. */
function longestCommon(own, other) {
  const width = other.length + 1;
  const lengths = new Uint16Array((own.length + 1) * width);
  for (let i = own.length - 1; i >= 0; i--) {
    for (let j = other.length - 1; j >= 0; j--) {
      const cell = i * width + j;
      const skipping = Math.max(lengths[cell + width], lengths[cell + 1]);
      lengths[cell] = own[i] === other[j] ? lengths[cell + width + 1] + 1 : skipping;
    }
  }
  const pairs = [];
  let i = 0;
  let j = 0;
  while (i < own.length && j < other.length) {
    if (own[i] === other[j]) pairs.push([i++, j++]);
    else if (lengths[(i + 1) * width + j] >= lengths[i * width + j + 1]) i++;
    else j++;
  }
  return pairs;
}
