// The controls and keys for reviewing.

function judge(status, movesOn) {
  if (!state.lemmas) return;
  const done = { accepted: "Accepted", rejected: "Rejected" }[status] ?? "To do again:";
  save(state, { status }, done).catch(report);
  if (movesOn) step(1);
}

function setKind(kind) {
  const values = (fields) => (fields.status === "rejected" && kind !== "other" ? { kind, status: null } : { kind });
  if (state.lemmas) save(state, values, `Set the kind “${about.kinds[kind].name}” for`).catch(report);
}

const editing = {
  headwordButton(entry) {
    const input = { value: entry.row.expression, name: "Headword", language: about.language };
    const edit = () =>
      openEditor(
        byId("page").querySelector(".title"),
        entry,
        "expression",
        [input],
        (text) => ({ expression: text || null }),
        "Corrected the headword:",
      );
    return button("✎", edit, {
      id: "edit-headword",
      class: "edit",
      title: "Correct the headword (e)",
      "aria-label": "Correct the headword",
    });
  },

  bar({ row }) {
    const verdict = (status, text, key) =>
      button([text, html("kbd", {}, key)], () => (row.review === status ? judge(null) : judge(status, true)), {
        id: status,
        class: status,
        "aria-pressed": String(row.review === status),
      });
    const kind = ([name, { meaning }], place) =>
      button(kindBadge(name, name === "svc" ? "support verb" : name), () => setKind(name), {
        id: `kind-${name}`,
        title: `${meaning} (${place + 1})`,
        "aria-pressed": String(row.kind === name && row.review !== "rejected"),
      });
    return html(
      "div",
      { class: "bar" },
      html(
        "span",
        { class: "verdicts" },
        verdict("accepted", row.review === "accepted" ? "Accepted" : "Accept", "a"),
        verdict("rejected", row.review === "rejected" ? "Rejected" : "Reject", "r"),
      ),
      html("span", { class: "kinds", role: "group", "aria-label": "Kind" }, Object.entries(about.kinds).map(kind)),
    );
  },

  note(entry) {
    const { note } = entry.row;
    const input = { value: note, name: "Note", multiline: true };
    const edit = () =>
      openEditor(byId("note"), entry, "note", [input], (text) => ({ note: text || null }), "Saved the note on");
    return button(note ?? "+ Note", edit, {
      id: "note",
      class: note ? "note" : "add",
      dir: "auto",
      title: "Write a note (n)",
    });
  },

  keepBox(entry, part, row) {
    const field = fieldOf(part, row);
    const onchange = ({ target: { checked } }) =>
      save(
        entry.row,
        { [field]: itemOf(part, row, checked) },
        `${checked ? "Kept" : "Struck"} ${part === "example" ? "an" : "a"} ${part} of`,
      ).catch(report);
    const name = `Keep “${row[part === "example" ? "source" : part]}” in the dictionary`;
    return html("input", {
      type: "checkbox",
      id: field,
      class: "stop",
      checked: row.kept,
      onchange,
      title: "In the dictionary",
      "aria-label": name,
    });
  },

  editButton(entry, part, row) {
    const edit = ({ target }) => editItem(target.closest(".item").querySelector(".text"), entry, part, row);
    return button("✎", edit, {
      class: "edit",
      tabindex: -1,
      title: "Correct it (e)",
      "aria-label": `Correct the ${part}`,
    });
  },

  addTranslation(entry, language) {
    const add = ({ target }) => editItem(target, entry, "translation", { language });
    return html(
      "li",
      {},
      button("+ add", add, {
        id: `add-${language}`,
        class: "add stop",
        "aria-label": `Add a translation into ${languageName(language)}`,
      }),
    );
  },

  addExample(entry) {
    const add = ({ target }) => editItem(target, entry, "example", { language: state.language || null });
    const choose =
      about.concordance && html("a", { class: "add", href: address({ tab: "uses" }) }, "choose from the concordance");
    return html(
      "li",
      { class: "adding" },
      button("+ write one", add, { id: "add-example", class: "add stop" }),
      choose,
    );
  },

  overview() {
    if (!progress) return null;
    const count = (review, text) =>
      (progress[review] > 0 || !["new", "left"].includes(review)) &&
      html(
        "a",
        { href: address({ ...NO_PAGE, ...NO_FILTER, search: "", review }) },
        html("b", {}, whole(progress[review])),
        text,
      );
    const since = progress.since && new Date(progress.since).toLocaleDateString("en-GB", { dateStyle: "medium" });
    const key = (text) => html("kbd", {}, text);
    return section(
      "Review",
      html(
        "p",
        { class: "tiles" },
        count("accepted", "accepted"),
        count("rejected", "rejected"),
        count("unreviewed", "to do"),
        count("new", `new since the ranking of ${since}`),
        count("left", "reviewed, but no longer ranked"),
      ),
      html(
        "p",
        { class: "keys" },
        key("↓"),
        "opens the first entry, ",
        key("a"),
        "accepts it, ",
        key("r"),
        "rejects it, and ",
        key("?"),
        "lists all keys.",
      ),
      aside(
        "Each change is saved at once in ",
        html("code", {}, about.reviews),
        ". ",
        html("code", {}, "idiom-spark export"),
        " writes the dictionary as TBX, LIFT, TEI Lex-0, for Anki or as a sheet.",
      ),
    );
  },
};

// A command that needs the entry on the screen waits for it, and so do the keys that are pressed meanwhile.
async function onPage(act, tab = state.tab) {
  if (!state.lemmas) return;
  if (tab !== state.tab) refine({ tab, ...IN_TAB });
  const held = [];
  const hold = (event) => {
    if (event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    held.push(event);
  };
  addEventListener("keydown", hold, true);
  await saving;
  await pageReady;
  removeEventListener("keydown", hold, true);
  act();
  held.forEach(pressAgain);
}

// The browser does nothing for a key event that a script has made, so this does what typing would.
function pressAgain({ key, shiftKey }) {
  const target = document.activeElement;
  if (!target.dispatchEvent(new KeyboardEvent("keydown", { key, shiftKey, bubbles: true, cancelable: true }))) return;
  if (!target.matches(".editor *, #search")) return void (key === " " && target.click());
  if (key === "Backspace") document.execCommand("delete");
  else if (key.length === 1) document.execCommand("insertText", false, key);
}

function correct() {
  (document.activeElement.closest(".item")?.querySelector(".edit") ?? byId("edit-headword"))?.click();
}

function addItem() {
  const list = document.activeElement.closest("#translations ul, #examples");
  (list?.querySelector("button.add") ?? byId(`add-${state.language}`) ?? byId("add-example"))?.click();
}

const firstTranslation = () => byId(`add-${state.language}`)?.closest("ul").querySelector(".stop");

COMMANDS.push(
  {
    keys: ["a"],
    does: "Accept the entry with its kind and what is ticked, and go on",
    run: () => judge("accepted", true),
  },
  { keys: ["r"], does: "Reject it, and go on", run: () => judge("rejected", true) },
  { keys: ["0"], does: "Leave it to do", run: () => judge(null) },
  {
    keys: Object.keys(about.kinds).map((_, place) => String(place + 1)),
    does: `Set its kind: ${Object.values(about.kinds)
      .map(({ name }) => name)
      .join(", ")}`,
    run: ({ key }) => setKind(Object.keys(about.kinds)[key - 1]),
  },
  {
    keys: ["t"],
    does: "Go to its translations. There ↓ and ↑ move, and Space keeps or strikes one.",
    run: () => onPage(() => firstTranslation()?.focus(), ""),
  },
  {
    keys: ["x"],
    does: "Go to its examples, which work alike",
    run: () => onPage(() => byId("examples")?.querySelector(".stop").focus(), ""),
  },
  {
    keys: ["e"],
    does: "Correct the headword, or the translation or example that you are on",
    run: () => onPage(correct),
  },
  { keys: ["+"], does: "Add a translation, or among the examples an example", run: () => onPage(addItem, "") },
  { keys: ["n"], does: "Write a note. Shift+Enter starts a new line.", run: () => onPage(() => byId("note")?.click()) },
  { keys: ["u"], shows: ["u", "Ctrl+Z"], does: "Undo", run: undo },
);
