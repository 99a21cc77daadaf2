// The box that marks the dictionary's idioms in a new text.

const MAX_TEXT = 100_000;

let annotation = { text: "", judge: false, found: null }; // kept while the reader looks at an entry

function annotatePage() {
  const box = html("textarea", {
    id: "text",
    dir: "auto",
    lang: about.language,
    maxlength: MAX_TEXT,
    "aria-label": "Text",
    placeholder: `Paste some ${languageName(about.language)} text`,
  });
  const judge = html("input", { type: "checkbox", id: "judge", checked: annotation.judge });
  const result = html("div", { id: "annotated" }, annotation.found && annotatedText(annotation.found));
  const start = html("button", { id: "mark" }, "Mark the idioms");
  box.value = annotation.text;
  const onsubmit = async (event) => {
    event.preventDefault();
    if (start.disabled || !box.value.trim()) return;
    start.disabled = true;
    setChildren(result, aside("Reading the text. The first one takes some seconds."));
    try {
      annotation.found = await ask("annotate", { text: box.value, judge: judge.checked }, "POST");
      setChildren(byId("annotated") ?? result, annotatedText(annotation.found));
    } catch (error) {
      setChildren(result, html("p", { class: "error" }, sentenceCase(error.message)));
    }
    start.disabled = false;
  };
  const oninput = () => Object.assign(annotation, { text: box.value, judge: judge.checked });
  const onkeydown = (event) => event.key === "Enter" && (event.ctrlKey || event.metaKey) && onsubmit(event);
  return [
    html("h2", {}, "Annotate"),
    aside("Finds the ranking's idioms and all that you have accepted, in any inflection and order."),
    html(
      "form",
      { class: "annotate", onsubmit, oninput, onkeydown },
      box,
      start,
      html(
        "label",
        {},
        judge,
        " Tell literal uses apart ",
        html("small", {}, "(downloads a model of about 1 GB the first time)"),
      ),
    ),
    result,
  ];
}

function annotatedText({ text, uses }) {
  if (!uses.length) return aside("None of them is in this text.");
  // A use's marks count from the start of its line, and may run on into the next.
  const starts = [0];
  for (const line of text.split("\n")) starts.push(starts.at(-1) + Array.from(line).length + 1);
  const marks = uses
    .filter((use) => use.label !== "literal")
    .flatMap((use) =>
      use.marks.split(" ").map((mark) => mark.split("-").map((at) => starts[use.line - 1] + Number(at))),
    )
    .sort(([a], [b]) => a - b)
    .map((mark) => mark.join("-"));
  const item = (use) => {
    const headword = inLanguage("bdi", about.language, "headword", use.expression);
    return html(
      "li",
      {},
      html(
        "div",
        { class: "text" },
        html(
          "p",
          {},
          use.lemmas ? html("a", { href: addressOf(use) }, headword) : headword,
          " ",
          use.label && html("span", { class: use.label === "literal" ? "tag" : "kind idiom" }, use.label),
        ),
        html("p", { class: "target", dir: "auto" }, use.translations),
        inLanguage("p", about.language, "source", marked(use.sentence, use.sentence_marks)),
      ),
    );
  };
  return [
    section("Text", inLanguage("p", about.language, "running", marked(text, marks.join(" ")))),
    section(counted(uses.length, "use"), html("ul", { class: "examples" }, uses.map(item))),
  ];
}

VIEWS.annotate = { title: "Annotate", build: annotatePage };
