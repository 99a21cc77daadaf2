// Saving reviews. Every change is saved at once, and only if the server's value is still the one that was on the screen.

const UNDO_DEPTH = 200;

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
