// Writing a headword, a note, a translation or an example in its place.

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
