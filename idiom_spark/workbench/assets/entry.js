// An expression's page.

const SHOWN_VARIANTS = 6;

function entryPage(row, entry) {
  const total = about.patterns.find((pattern) => pattern.name === row.pattern).total;
  return [
    inLanguage("h2", about.language, "headword", row.expression),
    html(
      "p",
      { class: "facts" },
      row.kind && kindBadge(row.kind),
      html("span", {}, `${row.pattern}, rank ${whole(row.rank)} of ${whole(total)}`),
      html("span", {}, counted(row.frequency, about.unit)),
      html("span", {}, "lemmas: ", inLanguage("bdi", about.language, null, row.lemmas)),
    ),
    about.parts.translations > 0 && section("Translations", translationLists(entry.translations)),
    about.parts.examples > 0 && section("Examples", languageTabs("examples"), exampleList(entry.examples)),
    entry.variants.length > 0 && section("Syntactic variants", variantTables(row, entry.variants)),
    about.parts.words > 0 && section("Word by word", languageTabs("words"), wordTable(entry.words)),
    section("Why this score", explanation(row, entry)),
    html("details", {}, html("summary", {}, "All measures"), measureTable(row)),
  ];
}

function languageTabs(place) {
  const tab = (code) => {
    const onclick = () => refine({ language: code });
    const pressed = String(code === state.language);
    return html(
      "button",
      { type: "button", id: `${place}-${code}`, "aria-pressed": pressed, onclick },
      languageName(code),
    );
  };
  const tabs = about.languages.map(tab);
  return tabs.length > 1 && html("div", { class: "tabs", role: "group", "aria-label": "Language" }, tabs);
}

function translationLists(translations) {
  const byLanguage = groups(translations, "language");
  const item = (row) =>
    html("li", {}, inLanguage("bdi", row.language, null, row.translation), " ", html("small", {}, whole(row.count)));
  const lists = about.languages
    .filter((code) => byLanguage.has(code))
    .map((code) => [
      html("dt", {}, languageName(code)),
      html("dd", {}, html("ul", {}, byLanguage.get(code).map(item))),
    ]);
  return lists.length ? html("dl", { class: "translations" }, lists) : aside("The release has no translation of it.");
}

// Marks count code points, while JavaScript's strings count UTF-16 units.
function marked(sentence, marks) {
  const letters = Array.from(sentence);
  const pieces = [];
  let done = 0;
  for (const mark of (marks ?? "").split(" ").filter(Boolean)) {
    const [start, end] = mark.split("-").map(Number);
    pieces.push(letters.slice(done, start).join(""), html("mark", {}, letters.slice(start, end).join("")));
    done = end;
  }
  return [...pieces, letters.slice(done).join("")];
}

function exampleList(examples) {
  const shown = examples.filter((row) => row.language === state.language || row.language == null);
  if (!examples.length) return aside("The release has no example of it.");
  if (!shown.length) return aside(`No example with a translation into ${languageName(state.language)}.`);
  const place = (file, line) => file && html("span", {}, html("bdi", {}, file), `, line ${line}`);
  const item = (row) =>
    html(
      "li",
      {},
      inLanguage("p", about.language, "source", marked(row.source, row.source_marks)),
      row.target && inLanguage("p", row.language, "target", marked(row.target, row.target_marks)),
      html("p", { class: "place" }, place(row.file, row.line), place(row.target_file, row.target_line)),
    );
  return html("ul", { class: "examples" }, shown.map(item));
}

function variantTables(row, variants) {
  const cells = (variant) => [
    [
      inLanguage("bdi", about.language, variant.canonical ? "form canonical" : "form", variant.form),
      aside(variant.description),
    ],
    whole(variant.count),
    percent(variant.share),
    percent(variant.usual_share),
  ];
  const tableOf = (rows) =>
    table("variants", ["Commonest wording", "Count", "Share", `All ${row.pattern}`], rows.map(cells));
  const rest = variants.slice(SHOWN_VARIANTS);
  return [
    tableOf(variants.slice(0, SHOWN_VARIANTS)),
    rest.length > 0 && html("details", {}, html("summary", {}, counted(rest.length, "rarer variant")), tableOf(rest)),
  ];
}

function wordTable(words) {
  const links = words.filter((link) => link.language === state.language);
  if (!links.length) return aside(`None of its sentences is aligned with ${languageName(state.language)}.`);
  const bar = (link) =>
    html(
      "li",
      { style: `--share: ${(100 * link.count) / link.total}%`, title: `${whole(link.count)} of ${whole(link.total)}` },
      link.translation == null ? html("i", {}, "no link") : inLanguage("bdi", link.language, null, link.translation),
      html("small", {}, percent(link.count / link.total)),
    );
  const bars = (own) => (own.length ? html("ul", { class: "shares" }, own.map(bar)) : aside("seen nowhere else"));
  const rows = [...groups(links, "position").values()].map((own) => [
    inLanguage("bdi", about.language, "headword", own[0].lemma),
    bars(own.filter((link) => link.inside)),
    bars(own.filter((link) => !link.inside)),
  ]);
  return table("words", ["Word", "In this expression", "Elsewhere"], rows);
}

function explanation(row, entry) {
  const notes = html("p", {}, entry.notes.map(({ note }) => note).join(" "));
  if (!entry.reasons.length) return notes;
  const longest = Math.max(0.5, ...entry.reasons.map((term) => Math.abs(term.contribution)));
  const cells = ({ signal, value, contribution, reading }) => {
    const style = `width: ${(50 * Math.abs(contribution)) / longest}%`;
    return [
      [reading, " ", html("small", { title: measures.get(signal)?.comment }, `${label(signal)} ${figure(value)}`)],
      html("div", { class: "swing" }, html("span", { class: contribution < 0 ? "down" : "up", style })),
      (contribution >= 0.005 ? "+" : "") + figure(contribution),
    ];
  };
  const titles = { score: "Score: is it idiomatic?", figurativeness: "Figurativeness: idiom or support verb?" };
  return [
    notes,
    [...groups(entry.reasons, "score")].map(([score, terms]) =>
      table("reasons", [titles[score], "", figure(row[score])], terms.map(cells)),
    ),
    aside(
      `Each line compares it with the average ${row.pattern} expression, and the lines add up to the figure above them. `,
      `Its idiom score, ${figure(row.idiom_score)}, is its figurativeness plus a third of its score.`,
    ),
  ];
}

function measureTable(row) {
  const cells = ({ name, comment }) => [[label(name), aside(comment)], figure(row[name], name)];
  return table("measures", null, about.measures.map(cells));
}
