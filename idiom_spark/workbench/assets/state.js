// What the reader is looking at lives in the address, so links and the back button work.

const allPatterns = about.patterns.map((pattern) => pattern.name);
const verbPatterns = about.patterns.filter((pattern) => pattern.verbal).map((pattern) => pattern.name);
const DEFAULTS = {
  search: "",
  patterns: (verbPatterns.length ? verbPatterns : allPatterns).join(","),
  kind: "",
  least: "",
  sort: measures.has(about.rankedBy) ? about.rankedBy : "score",
  reverse: "",
  language: about.languages[0] ?? "",
  pattern: "",
  lemmas: "",
  plots: "",
};
const FILTERS = ["search", "patterns", "kind", "least", "sort", "reverse", "language"];
const NO_PAGE = { pattern: "", lemmas: "", plots: "" };

let state = readState();

function readState() {
  const given = new URLSearchParams(location.hash.slice(1));
  const read = Object.fromEntries(Object.keys(DEFAULTS).map((name) => [name, given.get(name) ?? DEFAULTS[name]]));
  if (!measures.has(read.sort)) read.sort = DEFAULTS.sort;
  if (!about.languages.includes(read.language)) read.language = DEFAULTS.language;
  if (!Object.hasOwn(about.kinds, read.kind)) read.kind = "";
  return read;
}

function address(changes) {
  const changed = Object.entries({ ...state, ...changes }).filter(([name, value]) => value !== DEFAULTS[name]);
  return `#${new URLSearchParams(changed)}`;
}

const addressOf = (row) => address({ ...NO_PAGE, pattern: row.pattern, lemmas: row.lemmas });
const isOpen = (row) => row.lemmas === state.lemmas && row.pattern === state.pattern;
const chosenPatterns = () => new Set(state.patterns.split(",").filter(Boolean));

// A change of filter is not a step in the history.
function refine(changes) {
  location.replace(address(changes));
  render();
}
