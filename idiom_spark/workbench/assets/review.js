// Reviewing. Every change is saved at once, and only if the server's value is still the one that was on the screen.

const UNDO_DEPTH = 200;
const EXAMPLE_FIELDS = [
  "source",
  "target",
  "translation",
  "source_marks",
  "target_marks",
  "file",
  "line",
  "target_file",
  "target_line",
];

let progress = null;
let saving = Promise.resolve();
let unsaved = 0;

// Each tab undoes its own changes, also after a reload.
const ownActions = {
  read: () => JSON.parse(sessionStorage.getItem(about.reviews) ?? "[]"),
  write: (actions) => sessionStorage.setItem(about.reviews, JSON.stringify(actions.slice(-UNDO_DEPTH))),
};

const rowOnScreen = (key) => entries.get(keyOf(key))?.row ?? listed.find((row) => keyOf(row) === keyOf(key));

// Changes go to the server one after the other, in the order of the keys pressed.
function inOrder(task) {
  unsaved++;
  const done = saving.then(task).finally(() => unsaved--);
  saving = done.catch(() => {});
  return done;
}

function takeIn({ entry, progress }) {
  remember(entry);
  updateRow(entry.row);
  showProgress(progress);
  if (isOpen(entry.row) || state.view === "history") renderPage();
}

// `values` are the new fields, or a function that makes them from the present ones.
function save({ pattern, lemmas }, values, done, seen) {
  return inOrder(async () => {
    const fields = rowOnScreen({ pattern, lemmas })?.fields ?? {};
    const change = {
      pattern,
      lemmas,
      values: typeof values === "function" ? values(fields) : values,
      seen: seen ?? fields,
    };
    try {
      const answer = await ask("review", change, "POST");
      takeIn(answer);
      if (!answer.action) return;
      ownActions.write([...ownActions.read(), answer.action]);
      say([
        `${done} `,
        inLanguage("bdi", about.language, "headword", answer.entry.row.expression),
        button("Undo", undo),
      ]);
    } catch (error) {
      if (error.isConflict) takeIn({ entry: await ask("entry", { pattern, lemmas }), progress: await ask("progress") });
      else if (isOpen(change)) renderPage();
      error.message = `Not saved: ${error.message}`;
      throw error;
    }
  });
}

function undo() {
  inOrder(async () => {
    const actions = ownActions.read();
    if (!actions.length) return say("This tab has nothing to undo. The history can undo any change.");
    try {
      const { row } = await undoAction(actions.at(-1));
      if (!isOpen(row)) refine(opening(row));
      linkAt(openPlace())?.scrollIntoView({ block: "nearest" });
    } catch (error) {
      if (!error.isConflict) throw error;
      say(`Not undone: ${error.message}`, "error");
    }
    ownActions.write(actions.slice(0, -1));
  }).catch(report);
}

async function undoAction(action) {
  const answer = await ask("undo", { action }, "POST");
  takeIn(answer);
  say(["Undone for ", inLanguage("bdi", about.language, "headword", answer.entry.row.expression)]);
  return answer.entry;
}

function showProgress(now) {
  progress = now;
  const [done, all, what] = now.idioms
    ? [now.idioms_reviewed, now.idioms, "idioms"]
    : [now.accepted + now.rejected, now.all, "expressions"];
  Object.assign(byId("progress"), { hidden: false, href: "#view=overview" });
  setChildren(
    byId("progress"),
    html("progress", { value: done, max: all || 1, "aria-hidden": "true" }),
    `${whole(done)} of ${whole(all)} ${what} reviewed`,
    now.new > 0 && html("span", { class: "tag" }, `${whole(now.new)} new`),
  );
}

// Coming back from another tab or program, show what was changed there.
async function catchUp() {
  await saving;
  const [before, now] = [progress, await ask("progress")];
  if (unsaved || before !== progress) return;
  showProgress(now);
  if (!before || now.change === before.change) return;
  entries.clear();
  listReady = renderList(true);
  if (state.view !== "annotate") renderPage();
}

function startReviewing() {
  catchUp().catch(report);
  addEventListener("focus", () => catchUp().catch(() => {}));
  addEventListener(
    "beforeunload",
    (event) => (unsaved || byId("page").querySelector(".editor")) && event.preventDefault(),
  );
}

// Puts fields in the place of an element. Enter or leaving them saves, and Escape gives up.
function openEditor(place, entry, field, inputs, valueOf, done) {
  let seen = { [field]: entry.row.fields[field] };
  let isBusy = false;
  const boxes = inputs.map(({ value, name, language, multiline }) => {
    const box = html(multiline ? "textarea" : "input", {
      "aria-label": name,
      placeholder: name,
      lang: language?.replaceAll("_", "-"),
      dir: "auto",
    });
    box.value = box.defaultValue = value ?? "";
    return box;
  });
  const message = html("small", {}, "Enter saves, Esc gives up");
  const returnTo = document.activeElement;
  const close = () => {
    isBusy = true;
    const hasFocus = editor.contains(document.activeElement);
    editor.replaceWith(place);
    if (hasFocus)
      ((returnTo.id && byId(returnTo.id)) || linkAt(openPlace()) || byId("page")).focus({ preventScroll: true });
  };
  const submit = async () => {
    if (isBusy) return;
    if (boxes.every((box) => box.value.trim() === box.defaultValue)) return close();
    // The editor closes first, so that the next key is a command again. It comes back if the text was not saved.
    const values = valueOf(...boxes.map((box) => box.value.trim()));
    close();
    try {
      await save(entry.row, values, done, seen);
    } catch (error) {
      await pageReady;
      const now = rowOnScreen(entry.row)?.fields[field];
      if (error.isConflict) seen = { [field]: now };
      const theirs =
        error.isConflict &&
        ` It is now “${now?.translation ?? now?.source ?? now ?? ""}”. Enter replaces that with yours.`;
      setChildren(message, error.message, theirs);
      message.className = "error";
      byId("page").querySelector(".head")?.append(editor) ?? byId("page").prepend(editor);
      editor.className = "editor unsaved";
      place = "";
      isBusy = false;
      boxes[0].focus();
    }
  };
  const onkeydown = (event) => {
    if (event.isComposing || !["Enter", "Escape"].includes(event.key) || event.shiftKey) return;
    event.preventDefault();
    if (event.key === "Enter") return submit();
    close();
    renderPage();
  };
  const onfocusout = (event) =>
    document.hasFocus() && !editor.contains(event.relatedTarget) && place && setTimeout(submit);
  const editor = html("div", { class: "editor", onkeydown, onfocusout }, boxes, message);
  place.replaceWith(editor);
  boxes[0].focus();
  boxes[0].setSelectionRange(boxes[0].value.length, boxes[0].value.length);
}

const fieldOf = (part, row) => `${part}:${row.language ?? ""}:${row.original ?? row.source}`;
const itemOf = (part, row, kept) =>
  part === "translation"
    ? { kept, translation: row.translation }
    : { kept, ...Object.fromEntries(EXAMPLE_FIELDS.map((name) => [name, row[name]])) };

function editItem(place, entry, part, row) {
  const isNew = row.original == null;
  const valueOf = (first, second) => {
    const field = fieldOf(part, { ...row, original: row.original ?? first });
    if (!first) return isNew ? {} : { [field]: itemOf(part, row, false) };
    if (part === "translation") return { [field]: { kept: true, translation: first } };
    const source_marks = movedMarks(row.source, row.source_marks, first);
    const target_marks = movedMarks(row.target, row.target_marks, second);
    return {
      [field]: itemOf(part, { ...row, source: first, target: second || null, source_marks, target_marks }, true),
    };
  };
  const inputs =
    part === "translation"
      ? [{ value: row.translation, name: `${languageName(row.language)} translation`, language: row.language }]
      : [
          { value: row.source, name: "Example", language: about.language, multiline: true },
          row.language && { value: row.target, name: "Its translation", language: row.language, multiline: true },
        ].filter(Boolean);
  openEditor(
    place,
    entry,
    fieldOf(part, row),
    inputs,
    valueOf,
    `${isNew ? "Added a" : "Corrected a"}${part === "example" ? "n" : ""} ${part} of`,
  );
}

// After a sentence is shortened or corrected, each marked word is the like one nearest to its old surroundings.
function movedMarks(before, marks, now) {
  if (!marks || !now) return null;
  const letters = Array.from(before);
  const found = [];
  let from = 0;
  for (const [start, end] of marks.split(" ").map((mark) => mark.split("-").map(Number))) {
    const word = letters.slice(start, end).join("");
    const agreement = (at) =>
      [-3, -2, -1, word.length, word.length + 1, word.length + 2].filter((by) => now[at + by] === letters[start + by])
        .length;
    const places = [];
    for (let at = now.indexOf(word, from); word && at >= 0; at = now.indexOf(word, at + 1)) {
      if (!/\p{L}/u.test(now[at - 1] ?? "") || /\p{L}/u.test(letters[start - 1] ?? "")) places.push(at);
    }
    if (!places.length) continue;
    const best = places.reduce((a, b) => (agreement(b) > agreement(a) ? b : a));
    from = best + word.length;
    found.push([best, from].map((at) => Array.from(now.slice(0, at)).length).join("-"));
  }
  return found.join(" ") || null;
}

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
