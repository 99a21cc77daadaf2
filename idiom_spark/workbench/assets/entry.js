// An expression's page. In the workbench, `editing` adds what changes it.

const GUESSES = about.live ? "? is a guess, and exported only if ticked" : "? is a guess";

TABS[""] = {
  title: "Entry",
  build: (entry) => [
    (about.parts.includes("translations") ||
      entry.translations.length > 0 ||
      (editing && about.languages.length > 0)) &&
      section(
        ["Translations", entry.translations.some(isGuess) && html("small", {}, GUESSES)],
        translationLists(entry),
      ),
    (about.parts.includes("examples") || entry.examples.length > 0 || editing) &&
      section(["Examples", languageTabs()], exampleList(entry)),
    evidence(entry),
  ],
};

async function entryPage(entry) {
  const { row } = entry;
  const tab = ([name, { title }]) =>
    html(
      "a",
      { id: `tab-${name}`, href: address({ tab: name, ...IN_TAB }), "aria-current": name === state.tab && "page" },
      title,
    );
  return [
    html(
      "div",
      { class: "head" },
      html(
        "div",
        { class: "title" },
        inLanguage("h2", about.language, `headword ${row.review ?? ""}`, row.expression),
        editing?.headwordButton(entry),
      ),
      facts(row),
      editing?.bar(entry),
      editing ? editing.note(entry) : row.note && html("p", { class: "note", dir: "auto" }, row.note),
    ),
    Object.keys(TABS).length > 1 &&
      html("nav", { class: "sheets", "aria-label": "Parts of the entry" }, Object.entries(TABS).map(tab)),
    await TABS[state.tab].build(entry),
  ];
}

function facts(row) {
  const meaning = patternName(row.pattern);
  return html(
    "p",
    { class: "facts" },
    !editing && row.review && html("span", { class: "tag" }, row.review),
    !editing && row.kind && kindBadge(row.kind),
    html("span", { title: `Lemmas: ${row.lemmas}` }, meaning, meaning !== row.pattern && ` (${row.pattern})`),
    row.rank == null
      ? html("span", { class: "tag" }, "no longer in the ranking; its review is kept")
      : [
          html("span", {}, counted(row.frequency, about.unit)),
          html("span", {}, `${label(about.rankedBy)} ${figure(row[about.rankedBy])}`),
        ],
    row.reviewed_as && html("span", { class: "tag" }, "reviewed as “", html("bdi", {}, row.reviewed_as), "”"),
  );
}

function languageTabs() {
  const tab = (code) =>
    button(languageName(code), () => refine({ language: code, ...IN_TAB }), {
      id: `language-${code}`,
      "aria-pressed": String(code === state.language),
    });
  return (
    about.languages.length > 1 &&
    html("span", { class: "tabs", role: "group", "aria-label": "Language" }, about.languages.map(tab))
  );
}

const isGuess = (row) => row.sure === false && !row.review;

function translationLists(entry) {
  const byLanguage = groups(entry.translations, "language");
  const uses = (row) => {
    const href =
      about.concordance && address({ ...IN_TAB, tab: "uses", language: row.language, translation: row.original });
    const title = `${counted(row.count, "use")} with this translation`;
    return (
      row.count != null &&
      html(href ? "a" : "span", { class: "count", href, title, tabindex: href && -1 }, whole(row.count))
    );
  };
  const item = (row) =>
    html(
      "li",
      { class: `item ${row.kept ? "kept" : (row.review ?? "guess")}` },
      editing?.keepBox(entry, "translation", row),
      inLanguage("bdi", row.language, "text", row.translation),
      isGuess(row) && html("span", { class: "doubt", role: "img", "aria-label": "a guess" }, "?"),
      uses(row),
      editing?.editButton(entry, "translation", row),
    );
  const codes = new Set([...about.languages.filter((code) => editing || byLanguage.has(code)), ...byLanguage.keys()]);
  const lists = [...codes].map((code) => [
    html("dt", {}, languageName(code)),
    html("dd", {}, html("ul", {}, byLanguage.get(code)?.map(item), editing?.addTranslation(entry, code))),
  ]);
  return lists.length
    ? html("dl", { class: "translations", id: "translations" }, lists)
    : aside("The release has no translation of it.");
}

function sentencePair(row) {
  return [
    inLanguage("p", about.language, "source", marked(row.source, row.source_marks)),
    row.target && inLanguage("p", row.language, "target", marked(row.target, row.target_marks)),
    html("p", { class: "place" }, placeOf(row.file, row.line), placeOf(row.target_file, row.target_line)),
  ];
}

function exampleList(entry) {
  const shown = entry.examples.filter((row) => row.language === state.language || row.language == null);
  const item = (row) =>
    html(
      "li",
      { class: `item ${row.kept ? "kept" : (row.review ?? "guess")}` },
      editing?.keepBox(entry, "example", row),
      html("div", { class: "text" }, sentencePair(row)),
      editing?.editButton(entry, "example", row),
    );
  const none = entry.examples.length
    ? `No example with a translation into ${languageName(state.language)}.`
    : "The release has no example of it.";
  return [
    !shown.length && aside(none),
    html("ul", { class: "examples", id: "examples" }, shown.map(item), editing?.addExample(entry)),
  ];
}
