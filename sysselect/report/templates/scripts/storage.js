// Keeping decisions in the browser. They belong to the job's sources and language, so they outlive the report.
// Each line has its own key, so that two tabs do not overwrite each other.
const ALL_JOBS_PREFIX = "sysselect:";
const JOB_PREFIX = `${ALL_JOBS_PREFIX}${about.job}:`;
const STORAGE_PREFIX = `${JOB_PREFIX}${about.shelf}:`;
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

/** Keep a line's record. One with a null text says that there is no decision, even if the report came with one. */
function store(record, isSaved) {
  // Most decisions confirm the choice, and a browser has room for only a few megabytes.
  const json = JSON.stringify({ ...record, text: record.text === record.was ? undefined : record.text, isSaved });
  usingStorage((storage) => {
    try {
      storage.setItem(STORAGE_PREFIX + record.line, json);
    } catch {
      makeRoom(storage);
      storage.setItem(STORAGE_PREFIX + record.line, json);
    }
  });
}

/** Drop the decisions of other jobs that have been saved to a file. */
function makeRoom(storage) {
  for (const [key, json] of Object.entries(storage)) {
    const isOfOtherJob = key.startsWith(ALL_JOBS_PREFIX) && !key.startsWith(JOB_PREFIX);
    if (isOfOtherJob && JSON.parse(json)?.isSaved) storage.removeItem(key);
  }
}

/** Read what is stored under a key of this job. The shelf is the language that it was kept under. */
function storedItem([key, json]) {
  const { isSaved, ...record } = JSON.parse(json);
  return { shelf: key.slice(JOB_PREFIX.length).split(":")[0], isSaved, record: { text: record.was, ...record } };
}

/** Give the stored items that are for this page. Those of its own shelf come last, and so prevail. */
function storedItems(storage) {
  const items = Object.entries(storage).filter(([key]) => key.startsWith(JOB_PREFIX));
  const shelves = Map.groupBy(items.map(storedItem), ({ shelf }) => shelf);
  const own = shelves.get(about.shelf) ?? [];
  // An earlier report may have named the language in another way, or not at all.
  const others = [...shelves.values()].filter((each) => each !== own && wereMadeHere(each.map(({ record }) => record)));
  return [...others.flat(), ...own];
}

/** Call `receive` with each item that is stored, and again whenever another tab stores one. */
function watchStorage(receive) {
  usingStorage((storage) => storedItems(storage).forEach(receive));
  addEventListener("storage", ({ key, newValue }) => {
    if (key?.startsWith(STORAGE_PREFIX) && newValue !== null) receive(storedItem([key, newValue]));
  });
}
