// The report's search. It goes the steps of search.py, with a table of word forms in place of the lemmatiser.

const SUGGESTIONS = 8;
const WORDS = Object.fromEntries(Object.entries(about.words).map(([name, words]) => [name, new Set(words)]));

// Case, accents and vowel points make no difference.
const bare = (text) =>
  text
    .normalize("NFKD")
    .toLowerCase()
    .replace(/\p{Mn}/gu, "")
    .replaceAll("ß", "ss");
const CONTRACTIONS = new Map(Object.entries(about.contractions).map(([word, parts]) => [bare(word), parts.map(bare)]));
const wordsIn = (text) => bare(text).match(/[\p{L}\p{N}][\p{L}\p{M}\p{N}]*/gu) ?? [];

// The words that count, without slots, pronouns and determiners. With `own`, a slot takes its preposition with it.
function tellingWords(text, own = false) {
  const tokens = bare(text)
    .replaceAll("’", "'")
    .split(/[\s/]+/)
    .map((token) => token.replace(/^[(]+|[.,!?)]+$/g, ""));
  const isValency = (place) => own && WORDS.prepositions.has(tokens[place]) && WORDS.slots.has(tokens[place + 1]);
  const words = tokens
    .filter((token, place) => !WORDS.loose.has(token) && !isValency(place))
    .flatMap(wordsIn)
    .flatMap((word) => CONTRACTIONS.get(word) ?? [word])
    .filter((word) => !WORDS.loose.has(word));
  return words.length ? words : wordsIn(text);
}

let searchIndex;

async function buildIndex() {
  await wholeFile;
  const forms = groups(await readTable("forms"), "form");
  const basesOf = (word) => forms.get(word)?.map((row) => row.base) ?? [word];
  const entries = expressions.map((row) => ({
    spellings: [row.lemmas, row.expression].map((text) => tellingWords(text)),
    translations: bare(row.translated ?? "").split("\n"),
  }));
  const owners = (wordsOf) =>
    groups(
      entries.flatMap((entry, id) => wordsOf(entry).map((word) => ({ word, id }))),
      "word",
    );
  return {
    basesOf,
    entries,
    bySpelling: owners((entry) => entry.spellings.flat()),
    byBase: owners((entry) => [...new Set(entry.spellings.flat().flatMap(basesOf))]),
    byTranslation: owners((entry) => wordsIn(entry.translations.join(" "))),
  };
}

const idsOf = (index, words) => new Set(words.flatMap((word) => index.get(word) ?? []).map(({ id }) => id));
const inAll = (sets) => [...(sets[0] ?? [])].filter((id) => sets.every((set) => set.has(id)));

// Whether one word becomes the other by at most this many slips: a letter more, less, changed or swapped.
function isWithin(slips, a, b) {
  if (Math.abs(a.length - b.length) > slips) return false;
  let same = 0;
  while (same < a.length && a[same] === b[same]) same++;
  if (same === a.length && same === b.length) return true;
  const steps = [[1, 0], [0, 1], [1, 1], ...(a[same] === b[same + 1] && a[same + 1] === b[same] ? [[2, 2]] : [])];
  return slips > 0 && steps.some(([i, j]) => isWithin(slips - 1, a.slice(same + i), b.slice(same + j)));
}

const corrections = (word, index) =>
  [...index.keys()].filter((other) => isWithin((word.length >= 4) + (word.length >= 8), word, other));

function exactIds({ basesOf, byBase, entries }, text) {
  const madeOf = (words) => {
    const bases = new Set(words.flatMap(basesOf));
    const isWhole = (own) =>
      own.length === words.length && own.every((word) => basesOf(word).some((base) => bases.has(base)));
    return inAll(words.map((word) => idsOf(byBase, basesOf(word)))).filter((id) =>
      [...entries[id].spellings, tellingWords(expressions[id].expression, true)].some(isWhole),
    );
  };
  const typed = tellingWords(text, true);
  const governs = WORDS.prepositions.has(typed.at(-1)) && typed.filter((word) => !WORDS.closed.has(word)).length > 1;
  const spelt = expressions.filter((row) => [row.expression, row.lemmas].includes(text.trim())).map(({ id }) => id);
  const same = [...(spelt.length ? spelt : madeOf(typed)), ...(governs ? madeOf(typed.slice(0, -1)) : [])];
  const [, rest, particle] = text.trim().match(/^(.*?)\s*(\S*)$/s);
  const joined = tellingWords(rest, true).map((word, place, words) =>
    words.with(place, wordsIn(particle).join("") + word),
  );
  const others = [...joined, typed.filter((word) => !WORDS.helpers.has(word))];
  const found = same.length ? same : (others.map(madeOf).find((ids) => ids.length) ?? []);
  const isSpelt = (id) => bare(expressions[id].expression) === bare(text.trim());
  return [...new Set(found)].sort(
    (a, b) => isSpelt(b) - isSpelt(a) || expressions[b].frequency - expressions[a].frequency,
  );
}

function nearIds({ basesOf, byBase, bySpelling, entries }, typed) {
  const shared = new Map();
  for (const word of new Set(typed)) {
    const isOpenWord = !WORDS.closed.has(word);
    const has = idsOf(byBase, basesOf(word));
    const like = idsOf(byBase, (isOpenWord ? corrections(word, bySpelling) : []).flatMap(basesOf));
    const either = new Set([...has, ...like]);
    for (const id of either) {
      const { sum, words, tells } = shared.get(id) ?? { sum: 0, words: 0, tells: false };
      const weight = has.has(id) ? 1 : has.size ? 0.4 : 0.8;
      shared.set(id, {
        sum: sum + weight / Math.log(100 + either.size),
        words: words + 1,
        tells: tells || (has.size ? isOpenWord && has.has(id) : true),
      });
    }
  }
  const value = (id) => shared.get(id).sum * (1 + Math.min(1, shared.get(id).words / entries[id].spellings[0].length));
  return [...shared.keys()]
    .filter((id) => shared.get(id).tells)
    .sort((a, b) => value(b) - value(a) || expressions[b].frequency - expressions[a].frequency)
    .slice(0, SUGGESTIONS);
}

// The rows that `text` finds, each with its `match`, by how they match and then in their order in `sorted`.
async function searchPacked(text, sorted) {
  const index = await (searchIndex ??= buildIndex());
  const typed = tellingWords(text);
  const foreign = wordsIn(text);
  const begun = (words, last) => (last?.length > 1 ? [...words.keys()].filter((word) => word.startsWith(last)) : []);
  const own = typed.map((word) => idsOf(index.byBase, index.basesOf(word)));
  const translated = foreign.map((word) => idsOf(index.byTranslation, [word]));
  const inOne = (id, last) =>
    index.entries[id].translations.some((each) => foreign.slice(0, last).every((word) => wordsIn(each).includes(word)));
  const ways = {
    translation: inAll(translated).filter((id) => index.entries[id].translations.includes(bare(text.trim()))),
    words: inAll(own),
    "in translation": inAll(translated).filter((id) => inOne(id)),
    beginning: [
      ...inAll([idsOf(index.bySpelling, begun(index.bySpelling, typed.at(-1))), ...own.slice(0, -1)]),
      ...inAll([
        idsOf(index.byTranslation, begun(index.byTranslation, foreign.at(-1))),
        ...translated.slice(0, -1),
      ]).filter((id) => inOne(id, -1)),
    ],
  };
  const found = new Map(exactIds(index, text).map((id) => [id, "exact"]));
  for (const [match, ids] of Object.entries(ways)) {
    const wanted = new Set(ids);
    for (const { id } of sorted) if (wanted.has(id) && !found.has(id)) found.set(id, match);
  }
  if (!found.size) {
    const resembling = (words, keys, idsWith) =>
      inAll(words.map((word) => (idsWith([word]).size ? idsWith([word]) : idsWith(corrections(word, keys)))));
    const isOwn = resembling(typed, index.bySpelling, (words) => idsOf(index.byBase, words.flatMap(index.basesOf)));
    const translated = isOwn.length
      ? []
      : resembling(foreign, index.byTranslation, (words) => idsOf(index.byTranslation, words));
    for (const id of [...translated.slice(0, SUGGESTIONS), ...nearIds(index, typed)]) found.set(id, "near");
  }
  return [...found].map(([id, match]) => ({ ...expressions[id], match }));
}
