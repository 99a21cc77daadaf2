// Start-up, navigation and the keyboard.

const TITLE = `${languageName(about.language)} expressions`;

let rendered = null; // the state that is on the screen
let paging = 0; // counts the pages asked for, so that a late one is dropped
let pageReady = Promise.resolve();
let toastTimer;

function say(message, className = "") {
  setChildren(byId("toast"), message);
  Object.assign(byId("toast"), { hidden: false, className });
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => (byId("toast").hidden = true), className ? 12000 : 4000);
}

const report = (error) => void say(sentenceCase(error.message), "error");

function render() {
  const before = rendered;
  const changed = (...names) => !before || names.some((name) => before[name] !== state[name]);
  rendered = state = readState();
  const isReading = Boolean(state.lemmas || state.view);
  document.body.classList.toggle("reading", isReading);
  byId("home").href = address({ ...NO_PAGE, search: "" });
  const link = ([view, { title }]) =>
    html("a", { href: address({ ...NO_PAGE, view }), "aria-current": view === state.view && "page" }, title);
  setChildren(
    byId("views"),
    Object.entries(VIEWS)
      .toSorted(([a], [b]) => (a === "help") - (b === "help"))
      .map(link),
  );

  if (changed(...FILTERS)) listReady = renderList();
  else markOpenRow();
  const isNewPage = changed(...Object.keys(NO_PAGE));
  const followsList = !state.lemmas && ["", "overview"].includes(state.view);
  if (isNewPage || changed(...(followsList ? FILTERS : ["language"]))) renderPage(isNewPage);
  if (before?.lemmas && !isReading) {
    const row = linkAt(listed.findIndex((each) => keyOf(each) === keyOf(before)));
    row?.focus({ preventScroll: true });
    row?.scrollIntoView({ block: "nearest" });
  }
}

function renderPage(isNewPage = false) {
  const own = ++paging;
  const page = byId("page");
  const isCurrent = () => own === paging;
  const build = async () => {
    if (!state.lemmas) {
      await listReady;
      return (
        isCurrent() &&
        (state.view || !isNarrow()) && { content: await VIEWS[state.view || "overview"].build(isCurrent) }
      );
    }
    const entry = await source.entry(state, isCurrent);
    return isCurrent() && { content: await entryPage(entry), row: entry.row };
  };
  const show = (built) => {
    // Someone who is typing keeps their field, and the page is drawn again when they have finished.
    if (!isCurrent() || (!isNewPage && page.querySelector(".editor"))) return;
    const focused = !isNewPage && page.contains(document.activeElement) && document.activeElement.id;
    const hadFocus = page.contains(document.activeElement);
    const unfolded = [...page.querySelectorAll("details[open]")].map(({ id }) => id);
    setChildren(page, pager(), built.content);
    for (const id of unfolded) byId(id)?.setAttribute("open", "");
    page.ariaBusy = false;
    document.title = built.row ? `${built.row.expression} – ${TITLE}` : TITLE;
    if (isNewPage) page.scrollTop = 0;
    if (focused && byId(focused)) byId(focused).focus({ preventScroll: true });
    else if (hadFocus || (isNarrow() && built.content)) page.focus({ preventScroll: true });
    const next = built.row && listed[openPlace() + 1];
    if (next) source.entry(next, isCurrent).catch(() => {});
  };
  page.ariaBusy = isNewPage;
  const failed = (error) => ({
    content: [html("h2", {}, "Nothing to show"), html("p", {}, sentenceCase(error.message))],
  });
  pageReady = build().catch(failed).then(show);
}

function pager() {
  const arrow = (text, by, title) => state.lemmas && button(text, () => step(by), { "aria-label": title });
  return html(
    "p",
    { class: "pager" },
    button("← List", () => go(NO_PAGE), { class: "back" }),
    arrow("↑", -1, "Previous entry"),
    arrow("↓", 1, "Next entry"),
  );
}

function focusSearch() {
  if (isNarrow()) go(NO_PAGE);
  byId("search").focus();
  byId("search").select();
}

function nextLanguage() {
  const codes = about.languages;
  if (codes.length) refine({ ...IN_TAB, language: codes[(codes.indexOf(state.language) + 1) % codes.length] });
}

function leave(event) {
  const row = linkAt(openPlace());
  if (event.target.closest(".item, .add")) (isNarrow() || !row ? byId("page") : row).focus();
  else if (state.lemmas || state.view) go(NO_PAGE);
}

// Among translations, examples and uses the arrows go from one to the next, and anywhere else through the list.
function move(event, by) {
  const stops = event.key.startsWith("Arrow") &&
    event.target.matches(".stop") && [...byId("page").querySelectorAll(".stop")];
  if (stops) stops[stops.indexOf(event.target) + by]?.focus();
  else if (!step(by) && by < 0 && event.target.closest("#list")) byId("search").focus();
}

COMMANDS.unshift(
  { keys: ["/"], does: "Search. Enter opens the first entry found.", run: focusSearch },
  { keys: ["ArrowDown", "j"], shows: ["↓", "j"], does: "Next entry", run: (event) => move(event, 1) },
  { keys: ["ArrowUp", "k"], shows: ["↑", "k"], does: "Previous entry", run: (event) => move(event, -1) },
  { keys: ["l"], does: "Next language", run: nextLanguage },
  { keys: ["Escape"], shows: ["Esc"], does: "Back to the list", run: leave },
  { keys: ["?"], does: "This help", run: () => go({ ...NO_PAGE, view: "help" }) },
);

async function leaveSearch(opens) {
  await listReady;
  if (!listed.length) return;
  if (opens || !isNarrow()) go(opening(listed[0]));
  linkAt(0).focus();
}

function onKey(event) {
  const { key, target } = event;
  const isUndo = (event.ctrlKey || event.metaKey) && key === "z" && !event.shiftKey;
  if (event.isComposing || event.defaultPrevented || (!isUndo && (event.ctrlKey || event.metaKey || event.altKey)))
    return;
  if (target === byId("search") && ["Enter", "ArrowDown"].includes(key)) {
    leaveSearch(key === "Enter");
  } else if (target.matches("input:not([type=checkbox]), select, textarea")) {
    return;
  } else {
    const command = COMMANDS.find(({ keys }) => keys.includes(isUndo ? "u" : key));
    if (!command || (event.repeat && !["ArrowDown", "ArrowUp", "j", "k"].includes(key))) return;
    command.run(event);
  }
  event.preventDefault();
}

async function start() {
  byId("home").textContent = document.title = TITLE;
  await source.start();
  byId("corpus").textContent = [
    counted(about.total, "candidate"),
    about.sentences && `from ${counted(about.sentences, "sentence")}`,
    about.languages.length && `with ${new Intl.ListFormat("en-GB").format(about.languages.map(languageName))}`,
  ]
    .filter(Boolean)
    .join(" ");
  setUpFilters();
  render();
  addEventListener("hashchange", render);
  addEventListener("keydown", onKey);
}

start().catch((error) => {
  byId("status").textContent = `This page cannot be shown (${error.message}). It needs a browser from 2023 or later.`;
});
