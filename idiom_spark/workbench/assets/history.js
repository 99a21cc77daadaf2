// What was changed and when, for one entry or for all. Any change can be undone here.

function describe({ field, before, after }) {
  const [part] = field.split(":");
  const quote = (text) => ["“", html("bdi", {}, text), "”"];
  if (part === "status") return after ?? "left to do";
  if (part === "kind") return after ? `kind: ${about.kinds[after]?.name}` : "kind as ranked";
  if (part === "note") return after ? ["note: ", quote(after)] : ["removed the note ", quote(before)];
  if (part === "expression") return after ? ["headword: ", quote(after)] : "headword as ranked";
  const item = after ?? before;
  const text = part === "example" ? item.source : item.translation;
  const old = (part === "example" ? before?.source : before?.translation) ?? field.split(":").slice(2).join(":");
  if (after && old !== text) return [`corrected the ${part} `, quote(old), " to ", quote(text)];
  return [`${after ? (after.kept ? "kept" : "struck") : "reset"} the ${part} `, quote(text)];
}

async function historyList(key, before) {
  const { rows } = await ask("history", { ...key, before });
  const item = (row) => {
    // Accepting also keeps all that is ticked, which would drown the decision itself.
    const isVerdict = row.changes.some(({ field }) => field === "status");
    const changes = row.changes.filter(({ field }) => !isVerdict || !field.includes(":"));
    const undoIt = async () => {
      await inOrder(() => undoAction(row.action)).catch(report);
      if (row.expressions > 1) (entries.clear(), (listReady = renderList(true)));
    };
    const name = html(
      "a",
      { href: address({ ...NO_PAGE, ...opening(row) }) },
      inLanguage("bdi", about.language, "headword", row.expression),
    );
    const what =
      row.expressions > 1
        ? [counted(row.expressions, "expression"), !row.undoes && [" from ", html("bdi", {}, row.source)]]
        : [!key && [name, " "], changes.map((change, place) => [place > 0 && "; ", describe(change)])];
    return html(
      "li",
      { class: row.undone ? "undone" : null },
      html(
        "time",
        { datetime: row.time },
        new Date(row.time).toLocaleString("en-GB", { dateStyle: "medium", timeStyle: "short" }),
      ),
      html("span", {}, row.undoes && "Undo: ", what),
      !row.undone && button("Undo", undoIt, { id: `undo-${row.action}`, class: "add stop" }),
    );
  };
  const earlier = async ({ target }) => target.replaceWith(await historyList(key, rows.at(-1).action));
  return html(
    "div",
    {},
    rows.length
      ? html("ol", { class: "history" }, rows.map(item))
      : aside(before ? "That is all." : "Nothing has been changed yet."),
    rows.length >= 50 && button("Earlier changes", (event) => earlier(event).catch(report), { class: "add" }),
  );
}

TABS.history = { title: "History", build: ({ row }) => historyList({ pattern: row.pattern, lemmas: row.lemmas }) };
VIEWS.history = { title: "History", build: async () => [html("h2", {}, "History"), await historyList(null)] };
COMMANDS.push({ keys: ["h"], does: "The history of all changes", run: () => go({ ...NO_PAGE, view: "history" }) });
