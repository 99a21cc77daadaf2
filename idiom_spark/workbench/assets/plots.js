// Plots: score against frequency and, given gold, precision against recall.

const MARGIN = { left: 52, right: 18, top: 12, bottom: 44 };
const TARGETS = { "idiom+svc": "idioms and support-verb constructions", idiom: "idioms" };
const REACH = 14; // how near the pointer must be to a dot

let curves = [];

// An axis runs from `low` to `high`; `ticks` are pairs of a value and its text.
function plotFrame(description, across, up, height) {
  const width = Math.min(760, Math.max(280, byId("page").clientWidth - 48));
  const x = (value) =>
    MARGIN.left + ((value - across.low) / (across.high - across.low)) * (width - MARGIN.left - MARGIN.right);
  const y = (value) =>
    height - MARGIN.bottom - ((value - up.low) / (up.high - up.low)) * (height - MARGIN.top - MARGIN.bottom);
  const frame = svg(
    "svg",
    { viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": description },
    across.ticks.map(([value, text]) => [
      svg("line", { x1: x(value), x2: x(value), y1: y(up.low), y2: y(up.high) }),
      svg("text", { x: x(value), y: y(up.low) + 17 }, text),
    ]),
    up.ticks.map(([value, text]) => [
      svg("line", { x1: x(across.low), x2: x(across.high), y1: y(value), y2: y(value) }),
      svg("text", { x: MARGIN.left - 7, y: y(value) + 4, class: "end" }, text),
    ]),
    svg("text", { x: (MARGIN.left + width) / 2, y: height - 6 }, across.title),
    svg("text", { transform: `translate(12 ${(height - MARGIN.bottom) / 2}) rotate(-90)` }, up.title),
  );
  return { frame, x, y };
}

function span(values, padding) {
  return {
    low: values.reduce((a, b) => Math.min(a, b)) - padding,
    high: values.reduce((a, b) => Math.max(a, b)) + padding,
  };
}

function frequencyAxis(rows) {
  const { low, high } = span(
    rows.map((row) => Math.log10(row.frequency)),
    0.1,
  );
  const steps = high - low > 3 ? [1] : high - low > 2 ? [1, 3] : [1, 2, 5];
  const values = Array.from({ length: Math.ceil(high) }, (_, power) => steps.map((step) => step * 10 ** power)).flat();
  const ticks = values.map((value) => [Math.log10(value), whole(value)]).filter(([at]) => at >= low && at <= high);
  return { low, high, ticks, title: "frequency" };
}

function scoreAxis(rows) {
  const { low, high } = span(
    rows.map((row) => row.value),
    0.1,
  );
  const power = 10 ** Math.floor(Math.log10((high - low) / 8));
  const step = [1, 2, 5, 10].map((times) => times * power).find((size) => (high - low) / size <= 8);
  const ticks = [];
  for (let n = Math.ceil(low / step); n * step <= high; n++) ticks.push([n * step, figure(n * step)]);
  return { low, high, ticks, title: label(about.rankedBy) };
}

function scatterPlot(rows) {
  const { frame, x, y } = plotFrame("Score against frequency", frequencyAxis(rows), scoreAxis(rows), 360);
  const dots = rows.map((row) => ({ row, x: x(Math.log10(row.frequency)), y: y(row.value) }));
  const kinds = Object.keys(about.kinds).toReversed();
  for (const kind of kinds) {
    // One path for all dots of a kind: twenty thousand elements would be slow.
    const moves = dots
      .filter((dot) => (dot.row.kind ?? "other") === kind)
      .map((dot) => `M${dot.x.toFixed(1)} ${dot.y.toFixed(1)}h.01`);
    frame.append(svg("path", { class: `dots ${kind}`, d: moves.join("") }));
  }
  const ring = frame.appendChild(svg("circle", { class: "ring", r: 0 }));
  const hint = `A dot for each of the list's first ${whole(rows.length)}. Point at one to name it, and click to open it.`;
  const caption = html("p", { class: "aside caption" }, hint);

  const nearest = (event) => {
    const at = new DOMPoint(event.clientX, event.clientY).matrixTransform(frame.getScreenCTM().inverse());
    const distance = (dot) => Math.hypot(dot.x - at.x, dot.y - at.y);
    const best = dots.reduce((a, b) => (distance(b) < distance(a) ? b : a));
    return distance(best) <= REACH ? best : null;
  };
  const onpointermove = (event) => {
    const dot = nearest(event);
    fill(ring, { cx: dot?.x, cy: dot?.y, r: dot ? 6 : 0 }, []);
    frame.style.cursor = dot ? "pointer" : "";
    const facts = dot && ` · frequency ${whole(dot.row.frequency)} · ${label(about.rankedBy)} ${figure(dot.row.value)}`;
    setChildren(caption, dot ? [inLanguage("bdi", about.language, "headword", dot.row.expression), facts] : hint);
  };
  const onclick = (event) => {
    const dot = nearest(event);
    if (dot) location.hash = addressOf(dot.row);
  };
  fill(frame, { onpointermove, onclick }, []);
  return [
    html(
      "p",
      { class: "facts" },
      Object.keys(about.kinds).map((kind) => rows.some((row) => row.kind === kind) && kindBadge(kind)),
    ),
    frame,
    caption,
  ];
}

function curvePlots() {
  if (!curves.length)
    return aside(`${about.gold} labels no expression of the ranking as an idiom or a support-verb construction.`);
  const shown = [...new Set(["score", "idiom_score", "log_likelihood", state.sort])];
  const ticks = [0, 0.25, 0.5, 0.75, 1].map((value) => [value, percent(value)]);
  const axis = (title) => ({ low: 0, high: 1, ticks, title });
  const plot = (title, points) => {
    const { frame, x, y } = plotFrame(`Precision and recall: ${title}`, axis("recall"), axis("precision"), 260);
    const lines = groups(points, "measure");
    const drawn = shown.filter((name) => lines.has(name));
    for (const name of drawn.toReversed()) {
      const steps = lines.get(name).map((point) => `V${y(point.precision).toFixed(1)}H${x(point.recall).toFixed(1)}`);
      const start = `M${x(0)} ${y(lines.get(name)[0].precision)}`;
      frame.append(svg("path", { class: `curve line-${shown.indexOf(name)}`, d: start + steps.join("") }));
    }
    const legend = drawn.map((name) => html("span", { class: `legend line-${shown.indexOf(name)}` }, label(name)));
    return html("figure", {}, html("figcaption", {}, title), frame, html("p", { class: "facts" }, legend));
  };
  return [
    aside(`Over the candidates that ${about.gold} labels, whatever the filters. Sort by a measure to add its curve.`),
    [...groups(curves, "pattern")].map(([pattern, own]) =>
      [...groups(own, "target")].map(([target, points]) => plot(`${pattern}: finding ${TARGETS[target]}`, points)),
    ),
  ];
}
