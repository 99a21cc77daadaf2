// Start-up, navigation and the keyboard.

const TITLE = `${languageName(about.language)} expressions`;

let rendered = null; // the state that is on the screen

function render() {
  const before = rendered;
  const changed = (...names) => !before || names.some((name) => before[name] !== state[name]);
  rendered = state = readState();
  const isNewPage = changed(...Object.keys(NO_PAGE));
  document.body.classList.toggle("reading", Boolean(state.lemmas || state.plots));
  byId("home").href = address(NO_PAGE);
  byId("plots-link").href = address({ ...NO_PAGE, plots: "1" });

  if (changed(...FILTERS)) renderList();
  else markOpenRow();
  if (isNewPage || changed(...(state.lemmas ? ["language"] : FILTERS))) renderPage(isNewPage);
  byId("page").querySelector(".back")?.setAttribute("href", address(NO_PAGE));
  if (isNewPage && before?.lemmas && !state.lemmas && !state.plots) focusRow(before);
}

async function renderPage(isNewPage) {
  const page = byId("page");
  const row = state.lemmas ? expressions.find(isOpen) : null;
  const entry = row && (await readEntry(row.id));
  if (row && !isOpen(row)) return; // the reader has moved on

  const focused = page.contains(document.activeElement) && document.activeElement.id;
  const missing = [
    html("h2", {}, "Not in this report"),
    aside(`It has no ${state.pattern} “${state.lemmas}”. `, leftOut()),
  ];
  const back = html("a", { class: "back", href: address(NO_PAGE) }, "← List");
  setChildren(page, back, row ? entryPage(row, entry) : state.lemmas ? missing : overviewPage());
  document.title = row ? `${row.expression} – ${TITLE}` : TITLE;
  if (isNewPage) page.scrollTop = 0;
  if (isNewPage && (state.lemmas || state.plots)) page.focus();
  else if (focused) byId(focused)?.focus({ preventScroll: true });
}

function focusRow({ pattern, lemmas }) {
  const place = listed.findIndex((row) => row.pattern === pattern && row.lemmas === lemmas);
  byId("list").children[place]?.firstChild.focus();
}

function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  const { key, target } = event;
  const item = target.closest("#list li");
  const inSearch = target === byId("search");
  if (key === "/" && !target.matches("input")) {
    if (!byId("search").offsetParent) refine(NO_PAGE); // a narrow screen hides the list behind a page
    byId("search").select();
  } else if (key === "Escape" && !target.matches("input, select") && (state.lemmas || state.plots)) {
    location.hash = address(NO_PAGE);
  } else if (key === "Enter" && inSearch && listed.length) {
    location.hash = addressOf(listed[0]);
  } else if (key === "ArrowDown" && (item || inSearch || target === document.body)) {
    (item ? (item.nextSibling?.firstChild ?? showMore()) : byId("list").querySelector("a"))?.focus();
  } else if (key === "ArrowUp" && item) {
    (item.previousSibling?.firstChild ?? byId("search")).focus();
  } else {
    return;
  }
  event.preventDefault();
}

async function start() {
  byId("home").textContent = document.title = TITLE;
  expressions = await readTable("list");
  expressions.forEach((row, id) => (row.id = id));
  if (about.gold) curves = await readTable("curves");
  const total = about.patterns.reduce((sum, pattern) => sum + pattern.total, 0);
  byId("corpus").textContent = [
    (total > expressions.length ? `the best ${whole(expressions.length)} of ` : "") + counted(total, "candidate"),
    about.sentences && `from ${counted(about.sentences, "sentence")}`,
    about.languages.length && `aligned with ${new Intl.ListFormat("en-GB").format(about.languages.map(languageName))}`,
  ]
    .filter(Boolean)
    .join(" ");
  setUpFilters();
  render();
  addEventListener("hashchange", render);
  addEventListener("keydown", onKey);
}

start().catch((error) => {
  byId("status").textContent = `This report cannot be shown (${error.message}). It needs a browser from 2023 or later.`;
});
