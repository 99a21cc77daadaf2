// The tables that page.py packed into this file.

const about = JSON.parse(document.getElementById("about").textContent);
const measures = new Map(about.measures.map((measure) => [measure.name, measure]));
const wholeFile = new Promise((resolve) => document.addEventListener("DOMContentLoaded", resolve));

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

// The translations, examples and other parts of the list's row number `id`.
async function readEntry(id) {
  await wholeFile;
  const block = Math.floor(id / about.block);
  const read = async (part) => [part, (await readTable(`${part}-${block}`)).filter((row) => row.id === id)];
  return Object.fromEntries(await Promise.all(Object.keys(about.parts).map(read)));
}
