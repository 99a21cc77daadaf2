// The ranking: its filters, and the rows that pass them.

const PAGE_SIZE = 100;
const CONTROLS = ["search", "kind", "least", "sort", "reverse", "language"];

let expressions = [];
let listed = [];
let searchable;

function setUpFilters() {
  const toggle = (name) => {
    const chosen = chosenPatterns();
    if (!chosen.delete(name)) chosen.add(name);
    refine({ patterns: allPatterns.filter((each) => chosen.has(each)).join(",") });
  };
  const chip = ({ name, shown }) =>
    html("button", { type: "button", value: name, onclick: () => toggle(name) }, name, html("small", {}, whole(shown)));
  setChildren(byId("patterns"), about.patterns.map(chip));
  setChildren(byId("kind"), options([["", "any"], ...Object.entries(about.kinds)]));
  setChildren(byId("sort"), options(about.measures.map(({ name }) => [name, label(name)])));
  setChildren(byId("language"), options(about.languages.map((code) => [code, languageName(code)])));
  byId("kind").parentElement.hidden = !Object.keys(about.kinds).length;
  byId("language").parentElement.hidden = about.languages.length < 2;
  for (const name of CONTROLS) byId(name).addEventListener("input", () => refine({ [name]: byId(name).value }));
  byId("filters").addEventListener("submit", (event) => event.preventDefault());
  byId("more").addEventListener("click", () => showMore()?.focus());
  sayWhatIsLeftOut();
}

function leftOut() {
  const cut = about.patterns.filter(({ shown, total }) => shown < total);
  if (!cut.length) return null;
  const total = about.patterns.reduce((sum, pattern) => sum + pattern.total, 0);
  const parts = cut.map(({ name, shown, total }) => `${whole(total - shown)} ${name}`);
  return (
    `This report holds the best-ranked ${whole(expressions.length)} of ${whole(total)} expressions. ` +
    `It leaves out the last ${parts.join(", ")}. The table “rankings” and the command “idiom-spark show” have them all.`
  );
}

function sayWhatIsLeftOut() {
  byId("left-out").textContent = leftOut();
  byId("left-out").hidden = !leftOut();
}

// Case, accents and vowel points make no difference to a search.
const fold = (text) =>
  text
    .normalize("NFKD")
    .toLowerCase()
    .replace(/\p{Mn}/gu, "")
    .replaceAll("ß", "ss");

function searchTest() {
  const words = fold(state.search).split(/\s+/).filter(Boolean);
  if (!words.length) return () => true;
  const fields = ["expression", "lemmas", "canonical_forms", ...about.languages.map((code) => `gloss ${code}`)];
  searchable ??= expressions.map((row) => fold(fields.map((field) => row[field]).join(" ")));
  return (row) => words.every((word) => searchable[row.id].includes(word));
}

function sorted(rows) {
  const name = state.sort;
  const sign = measures.get(name).direction * (state.reverse ? 1 : -1);
  return rows.sort((a, b) => (a[name] == null) - (b[name] == null) || sign * (a[name] - b[name]) || a.id - b.id);
}

function renderList() {
  const patterns = chosenPatterns();
  for (const name of CONTROLS) if (byId(name).value !== state[name]) byId(name).value = state[name];
  for (const chip of byId("patterns").children) chip.setAttribute("aria-pressed", patterns.has(chip.value));
  byId("sort").title = measures.get(state.sort).comment;

  const found = expressions.filter(searchTest());
  const least = Number(state.least) || 0;
  const passes = (row) =>
    patterns.has(row.pattern) && row.frequency >= least && (!state.kind || row.kind === state.kind);
  listed = sorted(found.filter(passes));
  const hidden = state.search.trim() ? found.length - listed.length : 0;
  const widen = () => refine({ patterns: allPatterns.join(","), kind: "", least: "" });
  setChildren(
    byId("status"),
    html("span", {}, counted(listed.length, "expression")),
    hidden > 0 && html("button", { type: "button", onclick: widen }, `${whole(hidden)} more without the filters`),
    html("span", { class: "column" }, `${state.sort === "frequency" ? "score" : "frequency"} · ${label(state.sort)}`),
  );
  setChildren(byId("list"));
  byId("scroller").scrollTop = 0;
  showMore();
}

// Returns the first new link.
function showMore() {
  const start = byId("list").children.length;
  const items = listed.slice(start, start + PAGE_SIZE).map(listItem);
  byId("list").append(...items);
  byId("more").hidden = start + items.length >= listed.length;
  return items[0]?.firstChild;
}

function listItem(row) {
  const other = state.sort === "frequency" ? "score" : "frequency";
  const link = html(
    "a",
    { href: addressOf(row), "aria-current": isOpen(row) && "page" },
    html(
      "span",
      { class: "name" },
      inLanguage("bdi", about.language, "headword", row.expression),
      html("small", {}, row.pattern),
      row.kind && row.kind !== "other" && kindBadge(row.kind, row.kind),
    ),
    html("span", { class: "other" }, figure(row[other], other)),
    html("span", { class: "value" }, figure(row[state.sort], state.sort)),
    html("span", { class: "gloss" }, inLanguage("bdi", state.language, null, row[`gloss ${state.language}`])),
  );
  return html("li", {}, link);
}

function markOpenRow() {
  [...byId("list").children].forEach((item, place) => {
    if (isOpen(listed[place])) item.firstChild.setAttribute("aria-current", "page");
    else item.firstChild.removeAttribute("aria-current");
  });
}
