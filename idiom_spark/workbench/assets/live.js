// The workbench's source of data: its server.

const REMEMBERED_ENTRIES = 50;

const entries = new Map(); // by key
const lanes = new Map();

function warn(...content) {
  setChildren(byId("banner"), content);
  byId("banner").hidden = !content.length;
}

async function ask(name, values = {}, method = "GET") {
  const request =
    method === "GET"
      ? fetch(`/api/${name}?${new URLSearchParams(Object.entries(values).filter(([, value]) => value))}`)
      : fetch(`/api/${name}`, {
          method,
          headers: { "Content-Type": "application/json" },
          body: JSON.stringify(values),
        });
  const response = await request.catch(() => {
    warn("The workbench does not answer, so nothing can be saved. Start it again with “idiom-spark serve”.");
    throw new Error("the workbench does not answer.");
  });
  const answer = await response.json().catch(() => ({ error: "the workbench has failed. Its terminal says why." }));
  if (!response.ok) throw Object.assign(new Error(answer.error), { isConflict: response.status === 409 });
  if (answer.release === about.release) warn();
  else
    warn(
      "A new ranking has been published. ",
      button("Load it", () => location.reload()),
    );
  return answer;
}

// One request of a kind at a time. Typing or a held key asks for many, and only the last is still wanted in its turn.
function inTurn(name, values, isWanted = () => true) {
  const turn = (lanes.get(name) ?? Promise.resolve()).then(() => (isWanted() ? ask(name, values) : null));
  lanes.set(
    name,
    turn.catch(() => {}),
  );
  return turn;
}

const filtersOf = (asked) => Object.fromEntries(FILTERS.map((name) => [name, asked[name]]));

function remember(entry) {
  entries.delete(keyOf(entry.row));
  entries.set(keyOf(entry.row), entry);
  if (entries.size > REMEMBERED_ENTRIES) entries.delete(entries.keys().next().value);
  return entry;
}

const source = {
  reviewStates: ["unreviewed", "new", "accepted", "rejected", "left", "all"],
  start: () => startReviewing(),
  leftOut: () => "",

  list(asked, after, isWanted) {
    const reaching = !after && !asked.search && { pattern: asked.pattern, lemmas: asked.lemmas };
    return inTurn("entries", { ...filtersOf(asked), after, ...reaching }, isWanted);
  },

  async entry({ pattern, lemmas }, isWanted = () => true) {
    const known = () => entries.get(keyOf({ pattern, lemmas }));
    const entry = known() ?? (await inTurn("entry", { pattern, lemmas }, () => isWanted() && !known()));
    return known() ?? (entry && remember(entry));
  },

  dots: async (asked) => (await ask("dots", filtersOf(asked))).rows,
  miss: (search, isWanted) => inTurn("miss", { search }, isWanted),
};
