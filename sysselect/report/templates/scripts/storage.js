// Keeping decisions in the browser. Each has its own key, so that two tabs of a report do not overwrite each other.
const STORAGE_PREFIX = `sysselect:${about.fingerprint}:`;
let isStorageRefused = false;

/** Run an action on the storage, which a browser may refuse or have filled. The page then works without it. */
function usingStorage(action) {
  try {
    action(localStorage);
  } catch {
    isStorageRefused = true;
    byId("unstored").hidden = false;
  }
}

/** Keep a line's decision. Null records that there is none, even where the report came with one. */
function store(line, decision) {
  // Most decisions confirm the choice, and a browser has room for only a few megabytes.
  const isConfirmation = decision && decision.text === entryByLine.get(line)?.text;
  const value = isConfirmation ? { ...decision, text: undefined } : decision;
  usingStorage((storage) => storage.setItem(STORAGE_PREFIX + line, JSON.stringify(value)));
}

/** Call `receive` with each line and decision that is stored, and again whenever another tab stores one. */
function watchStorage(receive) {
  function read(key, json) {
    if (!key?.startsWith(STORAGE_PREFIX) || json === null) return;
    const line = Number(key.slice(STORAGE_PREFIX.length));
    const value = JSON.parse(json);
    receive(line, value && { text: entryByLine.get(line)?.text, ...value });
  }
  usingStorage((storage) => Object.entries(storage).forEach(([key, json]) => read(key, json)));
  addEventListener("storage", (event) => read(event.key, event.newValue));
}
