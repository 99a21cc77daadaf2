// The pages that explain the others: the overview and the help.

// Each has the `keys` that call it, how the help `shows` them, what it `does`, and `run`.
const COMMANDS = [];

VIEWS.overview = {
  title: "Overview",
  async build() {
    const dots = (await source.dots(state)).filter((row) => row.value != null && row.frequency > 0);
    return [
      html("h2", {}, "Overview"),
      aside(source.leftOut()),
      editing?.overview(),
      section(
        `${sentenceCase(label(about.rankedBy))} against frequency`,
        dots.length ? scatterPlot(dots) : aside("No expression passes the filters."),
      ),
      about.gold && section("Precision and recall", curvePlots()),
    ];
  },
};

VIEWS.help = {
  title: "Help",
  build() {
    const terms = (pairs) =>
      html(
        "dl",
        { class: "terms" },
        pairs.map(([term, meaning]) => [html("dt", {}, term), html("dd", {}, meaning)]),
      );
    const keys = COMMANDS.map(({ keys, shows = keys, does }) => [shows.map((key) => html("kbd", {}, key)), does]);
    const orders = about.measures
      .filter(({ order }) => order)
      .map(({ name, order, comment }) => [order, `${label(name)}: ${comment}`]);
    return [
      html("h2", {}, "Help"),
      section("Keys", terms(keys)),
      section(
        "Search",
        html(
          "p",
          {},
          "Type an expression in any form and with any slots, one of its words, or a translation. A typing mistake gives the nearest entries. No filter hides an exact match.",
        ),
      ),
      section("Kinds", terms(Object.entries(about.kinds).map(([kind, { meaning }]) => [kindBadge(kind), meaning]))),
      section(
        "Patterns",
        terms(
          about.patterns.map(({ name, meaning, total }) => [name, [meaning, " ", html("small", {}, whole(total))]]),
        ),
      ),
      section(
        "Orders",
        terms(orders),
        aside("To sort by another measure, choose it under “All measures” in any entry."),
      ),
    ];
  },
};
