// Building the page. Users' text enters it only as text nodes and plain properties, never as markup.
const RIGHT_TO_LEFT_LETTER = /[\p{sc=Arabic}\p{sc=Hebrew}\p{sc=Syriac}\p{sc=Thaana}\p{sc=Nko}\p{sc=Adlam}]/gu;
// Names, addresses and tags are often Latin, so this share of right-to-left letters is enough.
const RIGHT_TO_LEFT_SHARE = 0.3;

function byId(id) {
  return document.getElementById(id);
}

/** Make an element with some properties. Children that are null, undefined or false are left out. */
function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  fill(node, children);
  return node;
}

function fill(node, children) {
  const fragment = new DocumentFragment();
  for (const child of children.flat()) {
    if (child) fragment.append(child);
  }
  node.replaceChildren(fragment);
}

/** Give the `lang` and `dir` of a text. Only where its language is unknown do its letters decide. */
function writingOf(language, text) {
  return { lang: language.tag ?? "", dir: language.direction ?? directionOf(text) };
}

function directionOf(text) {
  const rightToLeft = text.match(RIGHT_TO_LEFT_LETTER)?.length ?? 0;
  return rightToLeft && rightToLeft > RIGHT_TO_LEFT_SHARE * text.match(/\p{L}/gu)?.length ? "rtl" : "ltr";
}

/** Show a text with some ranges marked. Each range has a `start`, an `end` and a `kind`, and they may overlap. */
function textBlock(language, text, ranges = []) {
  return element("div", { className: "text", ...writingOf(language, text) }, markedPieces(text, ranges));
}

function markedPieces(text, ranges) {
  const edges = ranges.flatMap(({ start, end, kind }) => [
    { at: start, kind, opens: true },
    { at: end, kind, opens: false },
  ]);
  edges.sort((one, other) => one.at - other.at);
  const open = new Set();
  const pieces = [];
  let done = 0;
  for (const { at, kind, opens } of edges) {
    const piece = text.slice(done, at);
    const isMarked = piece ? open.size > 0 : kind === "gap" && !opens;
    pieces.push(isMarked ? element("mark", { className: piece ? [...open].join(" ") : kind }, piece) : piece);
    if (opens) open.add(kind);
    else open.delete(kind);
    done = at;
  }
  return [...pieces, text.slice(done)];
}

/** Tell the reviewer something until the next message. An empty one hides the line. */
function tell(text, isWarning = false) {
  const message = byId("message");
  message.textContent = text;
  message.hidden = !text;
  message.classList.toggle("warning", isWarning);
}
