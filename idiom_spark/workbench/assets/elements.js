// Building the page. Text only ever becomes a text node, never markup.

const RIGHT_TO_LEFT = new Set(["ar", "arz", "ckb", "dv", "fa", "he", "ps", "sd", "ug", "ur", "yi"]);

const byId = (id) => document.getElementById(id);
const about = JSON.parse(byId("about").textContent);
const measures = new Map(about.measures.map((measure) => [measure.name, measure]));
const isNarrow = () => matchMedia("(max-width: 820px)").matches;

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value != null && value !== false) element.setAttribute(name, value);
  }
  element.append(...children.flat(Infinity).filter((child) => child != null && child !== false && child !== ""));
  return element;
}

const html = (tag, attributes = {}, ...children) => fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

function setChildren(element, ...children) {
  element.replaceChildren();
  fill(element, {}, children);
}

// Corpus text. The language decides the direction where it can, as an Arabic sentence may begin with a Latin name.
function inLanguage(tag, code, className, ...children) {
  code ??= "";
  const dir = RIGHT_TO_LEFT.has(code.split(/[-_]/)[0]) ? "rtl" : "auto";
  return html(tag, { lang: code.replaceAll("_", "-"), dir, class: className }, children);
}

function languageName(code) {
  try {
    return new Intl.DisplayNames("en", { type: "language" }).of(code.replaceAll("_", "-"));
  } catch {
    return code;
  }
}

const whole = new Intl.NumberFormat("en", { maximumFractionDigits: 0 }).format;
const percent = (share) => (share > 0 && share < 0.005 ? "<1%" : `${Math.round(share * 100)}%`);
const counted = (count, noun) => `${whole(count)} ${noun}${count === 1 ? "" : "s"}`;
const label = (name) => name.replaceAll("_", " ");

function figure(value, name) {
  if (value == null) return "–";
  const text = name === "frequency" || Math.abs(value) >= 100 ? whole(value) : value.toFixed(2);
  return text.replace(/^-(?=0\.00$)/, "").replace("-", "−");
}

const options = (pairs) => pairs.map(([value, text]) => html("option", { value }, text));
const aside = (...children) => html("p", { class: "aside" }, children);
const section = (title, ...children) => html("section", {}, html("h3", {}, title), children);
const button = (text, onclick, attributes = {}) => html("button", { type: "button", onclick, ...attributes }, text);
const sentenceCase = (text) => text[0].toUpperCase() + text.slice(1);

function kindBadge(kind, text = about.kinds[kind]?.name ?? kind) {
  return html("span", { class: `kind ${kind}`, title: about.kinds[kind]?.meaning }, text);
}

// Marks count code points, while JavaScript's strings count UTF-16 units.
function marked(sentence, marks) {
  const letters = Array.from(sentence ?? "");
  const pieces = [];
  let done = 0;
  for (const mark of (marks ?? "").split(" ").filter(Boolean)) {
    const [start, end] = mark.split("-").map((place) => Math.max(done, Number(place)));
    const between = letters.slice(done, start).join("");
    const word = letters.slice(start, end).join("");
    if (between === " " && pieces.length) pieces.at(-1).append(between, word);
    else pieces.push(between, html("mark", {}, word));
    done = end;
  }
  return [...pieces, letters.slice(done).join("")];
}

const placeOf = (file, line) => file && html("span", {}, html("bdi", {}, file), line != null && `, line ${line}`);

function table(className, headings, rows) {
  const cells = (tag, row) =>
    html(
      "tr",
      {},
      row.map((cell) => html(tag, {}, cell)),
    );
  const head = headings && html("thead", {}, cells("th", headings));
  return html(
    "table",
    { class: className },
    head,
    html(
      "tbody",
      {},
      rows.map((row) => cells("td", row)),
    ),
  );
}

function groups(rows, key) {
  const found = new Map();
  for (const row of rows) found.get(row[key])?.push(row) ?? found.set(row[key], [row]);
  return found;
}
