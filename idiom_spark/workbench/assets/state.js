// What the reader is looking at lives in the address, so links and the back button work.

const FILTERS = ["search", "patterns", "kind", "review", "least", "sort", "reverse", "language"];
const IN_TAB = { translation: "", untranslated: "", page: "" };
const NO_PAGE = { pattern: "", lemmas: "", view: "", tab: "", ...IN_TAB };
const NO_FILTER = { patterns: "", kind: "", review: "", least: "" };
const DEFAULTS = {
  search: "",
  ...NO_FILTER,
  sort: about.rankedBy,
  reverse: "",
  language: about.languages[0] ?? "",
  ...NO_PAGE,
};

// The pages beside the entries, and an entry's tabs. Each has a `title`, and `build` gives its content or a promise of it.
const VIEWS = {};
const TABS = {};

let state = { ...DEFAULTS };

function readState() {
  const given = new URLSearchParams(location.hash.slice(1));
  const read = Object.fromEntries(Object.keys(DEFAULTS).map((name) => [name, given.get(name) ?? DEFAULTS[name]]));
  const known = {
    sort: [...measures.keys()],
    language: about.languages,
    kind: Object.keys(about.kinds),
    review: source.reviewStates,
    view: Object.keys(VIEWS),
    tab: Object.keys(TABS),
  };
  for (const [name, values] of Object.entries(known)) if (!values.includes(read[name])) read[name] = DEFAULTS[name];
  for (const name of ["least", "page"]) if (!/^[1-9]\d{0,8}$/.test(read[name])) read[name] = "";
  read.patterns = read.patterns
    .split(",")
    .filter((name) => about.patterns.some((each) => each.name === name))
    .join(",");
  return read;
}

function address(changes) {
  const changed = Object.entries({ ...state, ...changes }).filter(([name, value]) => value !== DEFAULTS[name]);
  return `#${new URLSearchParams(changed)}`;
}

const opening = ({ pattern, lemmas }) => ({ view: "", ...IN_TAB, pattern, lemmas });
const addressOf = (row) => address(opening(row));
const keyOf = ({ pattern, lemmas }) => `${pattern}\n${lemmas}`;
const isOpen = (row) => keyOf(row) === keyOf(state);

// A change of filter, or a step along the list, is not a step in the history.
function refine(changes) {
  location.replace(address(changes));
  render();
}

function go(changes) {
  location.hash = address(changes);
  render();
}
