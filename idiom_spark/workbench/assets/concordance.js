// An entry's concordance: all its uses beside their translations, a page at a time.

const SHOWN_TALLIES = 14;

async function concordance(entry) {
  const { pattern, lemmas } = entry.row;
  const { translation, untranslated } = state;
  const page = Number(state.page) || 1;
  const { language } = state;
  const found = await ask("uses", { pattern, lemmas, language, translation, untranslated, page });
  const sum = (rows) => rows.reduce((total, row) => total + row.count, 0);
  const own = found.tallies.filter((row) => row.aligned);
  const choice = (text, count, changes) => {
    const isChosen = Object.entries({ ...IN_TAB, ...changes, page: state.page }).every(
      ([name, value]) => state[name] === value,
    );
    return (
      count > 0 &&
      button([text, html("small", {}, whole(count))], () => refine({ ...IN_TAB, ...changes }), {
        "aria-pressed": String(isChosen),
      })
    );
  };
  const corrected = (text) =>
    entry.translations.find((row) => row.language === language && row.original === text)?.translation ?? text;
  const named = own
    .filter((row) => row.translation != null)
    .filter((row, place) => place < SHOWN_TALLIES || row.translation === translation);
  const choices = [
    choice("all", sum(found.tallies), {}),
    named.map((row) =>
      choice(inLanguage("bdi", language, null, corrected(row.translation)), row.count, {
        translation: row.translation,
      }),
    ),
    named.length > 0 &&
      choice("put another way", sum(own.filter((row) => row.translation == null)), { untranslated: "1" }),
  ];
  const examples = new Map(entry.examples.map((row) => [fieldOf("example", row), row]));
  const item = (row) => {
    const example = examples.get(fieldOf("example", row)) ?? { ...row, kept: false };
    return html("li", { class: "item" }, editing.keepBox(entry, "example", example), sentencePair(row));
  };
  return html(
    "section",
    { id: "concordance" },
    html("p", { class: "tabs" }, languageTabs()),
    html("p", { class: "tabs tallies" }, choices),
    language &&
      !translation &&
      !untranslated &&
      sum(found.tallies) > sum(own) &&
      aside(
        `Not aligned with ${languageName(language)}, and so at the end: ${counted(sum(found.tallies) - sum(own), "use")}.`,
      ),
    found.total > 0
      ? [turner(page, found, "top"), html("ol", { class: "uses" }, found.rows.map(item))]
      : aside("No such use is in the corpus."),
    found.total > found.size && turner(page, found, "end"),
  );
}

function turner(page, { total, size, rows }, place) {
  const first = (page - 1) * size;
  const turn = (text, id, to, isPossible) =>
    button(text, () => refine({ page: String(to) }), { id: `${id}-${place}`, disabled: !isPossible });
  return html(
    "p",
    { class: "turner" },
    html("span", {}, `${whole(first + 1)}–${whole(first + rows.length)} of ${counted(total, "use")}`),
    place === "top" && html("small", {}, "Tick one to make it an example."),
    total > size && [
      turn("← Previous", "previous", page - 1, page > 1),
      turn("Next →", "next", page + 1, first + size < total),
    ],
  );
}

async function toggleConcordance() {
  if (!state.lemmas) return;
  const translation = document.activeElement.closest("#translations .item")?.querySelector("a.count");
  if (translation) location.hash = translation.hash;
  else location.hash = address({ ...IN_TAB, tab: state.tab === "uses" ? "" : "uses" });
  render();
}

if (about.concordance) {
  TABS.uses = { title: "Concordance", build: concordance };
  COMMANDS.push(
    {
      keys: ["c"],
      does: "Open or close the concordance. On a translation, it has the uses with that one.",
      run: toggleConcordance,
    },
    {
      keys: ["s"],
      does: "Go to the concordance's sentences, where Space makes one an example",
      run: () => onPage(() => byId("concordance")?.querySelector(".stop")?.focus(), "uses"),
    },
    {
      keys: ["ArrowLeft", "ArrowRight"],
      shows: ["←", "→"],
      does: "Turn its pages",
      run: ({ key }) => byId(key === "ArrowLeft" ? "previous-top" : "next-top")?.click(),
    },
  );
}
