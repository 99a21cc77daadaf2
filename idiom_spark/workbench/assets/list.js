// The list: its filters, and the rows that pass them.

const CONTROLS = ["search", "kind", "review", "least", "sort", "reverse", "language"];
const REVIEW_STATES = {
  unreviewed: "to do",
  new: "new",
  accepted: "accepted",
  rejected: "rejected",
  left: "no longer ranked",
  all: "all",
};
const MATCH_TITLES = {
  exact: "Exact match",
  translation: "Translated like this",
  words: "With these words",
  "in translation": "With these words in a translation",
  beginning: "With words that begin like this",
  near: "Nearest",
};
const LOOK_AHEAD = 20; // rows
const TYPING_PAUSE = 350; // milliseconds before a miss is explained, which reads the whole corpus

let listed = [];
let after = null; // where the next page starts
let listing = 0; // counts the lists asked for, so that a late answer is dropped
let listReady = Promise.resolve();
let fetchingMore = null;

const patternName = (name) => about.patterns.find((each) => each.name === name)?.meaning || name;
const linkAt = (place) => byId("list").children[place]?.querySelector("a");
const openPlace = () => listed.findIndex(isOpen);

function setUpFilters() {
  const toggle = (name) => {
    const chosen = new Set(state.patterns.split(",").filter(Boolean));
    if (!chosen.delete(name)) chosen.add(name);
    refine({ patterns: [...chosen].join(",") });
  };
  const chip = ({ name, total }) =>
    button([patternName(name), html("small", {}, whole(total))], () => toggle(name), { value: name, title: name });
  setChildren(byId("patterns"), about.patterns.map(chip));
  const kinds = Object.entries(about.kinds).map(([kind, { name }]) => [kind, name]);
  setChildren(byId("kind"), options([["", "any"], ...kinds]));
  const states = source.reviewStates.map((name) => [name, REVIEW_STATES[name]]);
  setChildren(byId("review"), options([["", "not rejected"], ...states]));
  setChildren(byId("language"), options(about.languages.map((code) => [code, languageName(code)])));
  byId("review").parentElement.hidden = !states.length;
  byId("language").parentElement.hidden = about.languages.length < 2;
  for (const name of CONTROLS) byId(name).addEventListener("input", () => refine({ [name]: byId(name).value }));
  byId("filters").addEventListener("submit", (event) => event.preventDefault());
  byId("unfold").addEventListener("click", () => {
    byId("unfold").ariaExpanded = byId("filters").classList.toggle("unfolded");
  });
  byId("list").addEventListener("click", (event) => {
    const place = [...byId("list").children].indexOf(event.target.closest("li"));
    // A link's address has the tab that was open when the list was drawn.
    if (place >= 0 && event.target.closest("a")) linkAt(place).href = addressOf(listed[place]);
  });
  byId("more").addEventListener("click", showMore);
  const margin = { root: byId("scroller"), rootMargin: "600px" };
  new IntersectionObserver(([more]) => more.isIntersecting && showMore(), margin).observe(byId("more"));
  byId("left-out").textContent = source.leftOut();
  byId("left-out").hidden = !source.leftOut();
}

function showFilters() {
  const orders = about.measures.filter(({ name, order }) => order || [state.sort, about.rankedBy].includes(name));
  setChildren(byId("sort"), options(orders.map(({ name, order }) => [name, order ?? `best by ${label(name)}`])));
  for (const name of CONTROLS) if (byId(name).value !== state[name]) byId(name).value = state[name];
  byId("sort").title = measures.get(state.sort)?.comment ?? "";
  for (const chip of byId("patterns").children) chip.ariaPressed = state.patterns.split(",").includes(chip.value);
  const active = Object.keys(NO_FILTER).filter((name) => state[name]).length;
  byId("unfold").textContent = active ? `Filters · ${active}` : "Filters";
}

async function renderList(keepsPlace = false) {
  const own = ++listing;
  showFilters();
  const found = await source.list(state, 0, () => own === listing).catch(report);
  if (own !== listing || !found) return;
  const widen = () => refine({ ...NO_FILTER, review: source.reviewStates.includes("all") ? "all" : "" });
  const hadFocus = byId("list").contains(document.activeElement);
  setChildren(
    byId("status"),
    html("span", {}, counted(found.total, "expression")),
    found.hidden > 0 && button(`${whole(found.hidden)} more without the filters`, widen),
    html("span", { class: "column" }, state.sort === "frequency" ? "frequency" : `frequency · ${label(state.sort)}`),
  );
  listed = [];
  fetchingMore = null;
  setChildren(byId("list"));
  append(found);
  if (!keepsPlace) byId("scroller").scrollTop = 0;
  if (!state.search) linkAt(openPlace())?.scrollIntoView({ block: "nearest" });
  if (hadFocus) linkAt(openPlace())?.focus();
  explainMiss(own);
}

async function explainMiss(own) {
  const best = listed[0]?.match;
  const isOneWord = !/\S\s+\S/.test(state.search);
  const isMiss = state.search.trim() && (!best || best === "near" || (best === "words" && !isOneWord));
  byId("miss").hidden = !isMiss;
  if (!isMiss) return;
  const title = html("p", {}, html("b", {}, "No entry is “", html("bdi", {}, state.search.trim()), "”. "));
  setChildren(byId("miss"), title);
  await new Promise((resolve) => setTimeout(resolve, TYPING_PAUSE));
  const miss = own === listing && (await source.miss(state.search, () => own === listing).catch(report));
  if (own !== listing || !miss) return;
  const item = (row) =>
    html(
      "li",
      {},
      inLanguage("p", about.language, "source", marked(row.source, row.source_marks)),
      html("p", { class: "place" }, placeOf(row.file, row.line)),
    );
  title.append(miss.reason);
  const sentences = html("ul", { class: "examples" }, miss.sentences.map(item));
  if (miss.sentences.length) byId("miss").append(html("details", {}, html("summary", {}, "Some of them"), sentences));
}

function append(found) {
  const start = listed.length;
  listed.push(...found.rows);
  byId("list").append(...found.rows.map((_, place) => listItem(start + place)));
  after = found.after;
  byId("more").hidden = after == null;
}

function showMore() {
  const own = listing;
  if (after == null) return null;
  return (fetchingMore ??= source
    .list(state, after)
    .then((found) => own === listing && append(found), report)
    .finally(() => (fetchingMore = null)));
}

function listItem(place) {
  const row = listed[place];
  const link = html(
    "a",
    { href: addressOf(row), "aria-current": isOpen(row) && "page", class: row.review },
    html(
      "span",
      { class: "verdict", role: row.review && "img", "aria-label": row.review },
      { accepted: "✓", rejected: "✕" }[row.review],
    ),
    html(
      "span",
      { class: "name" },
      inLanguage("bdi", about.language, "headword", row.expression),
      row.kind && row.kind !== "other" && kindBadge(row.kind, row.kind === "svc" ? "support verb" : row.kind),
      row.new && !row.review && html("span", { class: "tag" }, "new"),
      row.rank == null && html("span", { class: "tag" }, "no longer ranked"),
      row.note && html("small", { title: row.note }, "✎ note"),
    ),
    html("span", { class: "count" }, row.rank != null && whole(row.frequency)),
    html("span", { class: "value" }, state.sort !== "frequency" && figure(row.value, state.sort)),
    html("span", { class: "gloss" }, inLanguage("bdi", state.language, null, row[`gloss ${state.language}`])),
  );
  const startsGroup = row.match && row.match !== listed[place - 1]?.match;
  return html("li", {}, startsGroup && html("p", { class: "group" }, MATCH_TITLES[row.match]), link);
}

// A reviewed row stays where it is, even if the filters would now hide it.
function updateRow(row) {
  const place = listed.findIndex((each) => keyOf(each) === keyOf(row));
  if (place < 0) return;
  const hadFocus = document.activeElement === linkAt(place);
  Object.assign(listed[place], row);
  byId("list").children[place].replaceWith(listItem(place));
  if (hadFocus) linkAt(place).focus({ preventScroll: true });
}

function markOpenRow() {
  byId("list").querySelector("[aria-current]")?.removeAttribute("aria-current");
  linkAt(openPlace())?.setAttribute("aria-current", "page");
}

// Open the next entry, or with -1 the one before. Says whether there is one.
function step(by) {
  const focused = [...byId("list").children].indexOf(document.activeElement.closest("#list li"));
  const place = (state.lemmas || focused < 0 ? openPlace() : focused) + by;
  if (place + LOOK_AHEAD > listed.length) showMore();
  if (!listed[place]) return false;
  if (state.lemmas || state.view || !isNarrow()) (state.lemmas ? refine : go)(opening(listed[place]));
  linkAt(place).focus({ preventScroll: true });
  byId("list").children[place].scrollIntoView({ block: "nearest" });
  return true;
}
