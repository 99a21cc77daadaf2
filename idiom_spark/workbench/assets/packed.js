// The report's source of data: the tables that page.py packed into this file.

const PAGE_SIZE = 100;
const wholeFile = new Promise((resolve) => document.addEventListener("DOMContentLoaded", resolve));
const editing = null;

let expressions = [];

async function readTable(name) {
  const letters = atob(document.getElementById(`table-${name}`).textContent);
  const bytes = new Uint8Array(letters.length);
  for (let i = 0; i < letters.length; i++) bytes[i] = letters.charCodeAt(i);
  const text = new Response(bytes).body.pipeThrough(new DecompressionStream("deflate"));
  return parseCsv(await new Response(text).text());
}

// As Arrow writes it: text is always quoted, and nothing else is.
function parseCsv(text) {
  const rows = [];
  let cells = [];
  for (let start = 0, end; start < text.length; start = end + 1) {
    if (text[start] === '"') {
      end = start;
      do end = text.indexOf('"', end + 1) + 1;
      while (text[end] === '"');
      cells.push(text.slice(start + 1, end - 1).replaceAll('""', '"'));
    } else {
      end = start;
      while (text[end] !== "," && text[end] !== "\n") end++;
      cells.push(unquoted(text.slice(start, end)));
    }
    if (text[end] === "\n") {
      rows.push(cells);
      cells = [];
    }
  }
  const names = rows.shift();
  const blank = Object.fromEntries(names.map((name) => [name, null]));
  return rows.map((values) => {
    const row = { ...blank };
    for (let i = 0; i < names.length; i++) row[names[i]] = values[i];
    return row;
  });
}

function unquoted(cell) {
  if (cell === "true" || cell === "false") return cell === "true";
  const number = parseFloat(cell);
  return Number.isNaN(number) ? null : number;
}

async function packedList(asked) {
  const { direction } = measures.get(asked.sort) ?? { direction: 1 };
  const sign = direction * (asked.reverse ? 1 : -1);
  const value = (row) => row[asked.sort];
  const sorted = expressions.toSorted(
    (a, b) => (value(a) == null) - (value(b) == null) || sign * (value(a) - value(b)) || a.id - b.id,
  );
  const found = asked.search.trim() ? await searchPacked(asked.search, sorted) : sorted;
  const patterns = asked.patterns.split(",").filter(Boolean);
  const passes = (row) =>
    row.match === "exact" ||
    row.match === "near" ||
    ((!patterns.length || patterns.includes(row.pattern)) &&
      row.frequency >= (Number(asked.least) || 0) &&
      (!asked.kind || row.kind === asked.kind) &&
      (!asked.review || (row.review ?? "unreviewed") === asked.review));
  const rows = found.filter(passes);
  return { rows, hidden: asked.search.trim() ? found.length - rows.length : 0 };
}

// Unpacking a block takes far longer than showing an entry, and the next entry is mostly in the same one.
const blocks = new Map();

function blockOf(id) {
  const number = Math.floor(id / about.block);
  const read = async (part) => [part, groups(await readTable(`${part}-${number}`), "id")];
  if (!blocks.has(number))
    blocks.set(
      number,
      wholeFile.then(() => Promise.all(about.packed.map(read))),
    );
  return blocks.get(number);
}

const source = {
  reviewStates: [],

  async start() {
    expressions = await readTable("list");
    expressions.forEach((row, id) => (row.id = id));
    if (about.gold) curves = await readTable("curves");
    if (expressions.some((row) => row.review)) this.reviewStates = ["accepted", "unreviewed"];
  },

  leftOut() {
    const rest = about.total - about.rejected - expressions.filter((row) => row.rank != null).length;
    const best = `This report holds the best ${whole(expressions.length)} of ${whole(about.total)} expressions. `;
    return [
      rest > 0 && `${best}The workbench (“idiom-spark serve”) and “idiom-spark show” have them all.`,
      about.rejected > 0 && `It leaves out ${counted(about.rejected, "expression")} that a reviewer rejected.`,
    ]
      .filter(Boolean)
      .join(" ");
  },

  async list(asked, after = 0) {
    const { rows, hidden } = await packedList(asked);
    const end = after + PAGE_SIZE + (after ? 0 : Math.max(0, rows.slice(0, 3000).findIndex(isOpen)));
    const page = rows.slice(after, end).map((row) => ({ ...row, value: row[asked.sort] }));
    return { rows: page, total: rows.length, hidden, after: end < rows.length ? end : null };
  },

  async dots(asked) {
    return (await packedList(asked)).rows.map((row) => ({ ...row, value: row[about.rankedBy] }));
  },

  async entry({ pattern, lemmas }) {
    const row = expressions.find((each) => each.lemmas === lemmas && each.pattern === pattern);
    if (!row) throw new Error(`This report has no ${pattern} “${lemmas}”. ${this.leftOut()}`);
    const parts = (await blockOf(row.id)).map(([part, byEntry]) => [part, byEntry.get(row.id) ?? []]);
    return { row, ...Object.fromEntries(parts) };
  },

  async miss() {
    const ask = "“idiom-spark show” and the workbench can say what the corpus holds of it.";
    return { reason: this.leftOut() || `The ranking lacks it. ${ask}`, sentences: [] };
  },
};
