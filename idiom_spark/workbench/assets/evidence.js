// The part of an entry that says how the expression behaves, and why it scored as it did.

const SHOWN_VARIANTS = 5;
const SUMS = {
  idiom_score: "Idiom score: is it an idiom?",
  score: "Score: is it a fixed expression of any kind?",
  figurativeness: "Figurativeness: is it a picture?",
};

function evidence(entry) {
  if (entry.row.rank == null) return null;
  return [
    entry.variants.length > 0 && section("Forms in the corpus", variantTables(entry.row, entry.variants)),
    entry.words.length > 0 && section("Word by word", wordTable(entry.words)),
    section("Why this score", explanation(entry)),
    html("details", { id: "measures" }, html("summary", {}, "All measures"), measureTable(entry.row)),
  ];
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
  const tableOf = (rows) => table("variants", ["Commonest wording", "Count", "Share", "Usual"], rows.map(cells));
  const rest = variants.slice(SHOWN_VARIANTS);
  return [
    tableOf(variants.slice(0, SHOWN_VARIANTS)),
    rest.length > 0 &&
      html("details", { id: "rarer" }, html("summary", {}, counted(rest.length, "rarer variant")), tableOf(rest)),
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

function explanation({ row, reasons, notes }) {
  const terms = reasons.filter((term) => Math.abs(term.contribution) >= 0.005);
  const longest = Math.max(0.5, ...terms.map((term) => Math.abs(term.contribution)));
  const line = (text, contribution) => {
    const style = `width: ${Math.min(50, (50 * Math.abs(contribution)) / longest)}%`;
    return [
      text,
      html("div", { class: "swing" }, html("span", { class: contribution < 0 ? "down" : "up", style })),
      (contribution >= 0.005 ? "+" : "") + figure(contribution),
    ];
  };
  const cells = ({ signal, value, contribution, reading }) => {
    const raw = html(
      "small",
      { title: measures.get(signal)?.comment },
      value != null && label(signal),
      value != null && ` ${figure(value)}`,
    );
    return line([sentenceCase(reading), " ", raw], contribution);
  };
  const sum = (score, own) => table("reasons", [SUMS[score], "", figure(row[score])], own.map(cells));
  const sums = [...groups(terms, "score")];
  // Where the idiom score has causes of its own, the other sum is a detail.
  const detail = sums[0]?.[0] === "idiom_score" ? sums.splice(1) : [];
  return [
    html("p", {}, notes.map(({ note }) => note).join(" ")),
    sums.map((each) => sum(...each)),
    sums.length > 0 &&
      aside("A bar shows how far its line moves the score. “Usual” is what expressions of the same pattern have."),
    detail.map((each) => html("details", { id: `sum-${each[0]}` }, html("summary", {}, SUMS[each[0]]), sum(...each))),
  ];
}

function measureTable(row) {
  const cells = ({ name, comment }) => [
    [html("a", { href: address({ sort: name }), title: "Sort the list by this" }, label(name)), aside(comment)],
    figure(row[name], name),
  ];
  return table("measures", null, about.measures.filter(({ name }) => row[name] != null).map(cells));
}
