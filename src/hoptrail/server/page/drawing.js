// The evidence as a graph. Cytoscape paints labels on a canvas, where they can only be text.

import { byId } from "./dom.js";
import { showFacts } from "./facts.js";
import { arrange } from "./layout.js";
import { relationWords } from "./text.js";
import cytoscape from "./vendor/cytoscape.js";

const MOST_CHAINS = 10;
const LABEL = { font: 14, width: 170, lines: 3, lineHeight: 17 };
const RELATION = { font: 12, width: 150 };
const MARGIN = 12;
const FORK = 26;

const box = byId("drawing");
const narrow = matchMedia("(max-width: 50rem)");
const ruler = document.createElement("canvas").getContext("2d");
const family = getComputedStyle(document.documentElement).fontFamily;
let graph = null;
let shown = null;

for (const query of [narrow, matchMedia("(prefers-color-scheme: dark)")]) {
  query.addEventListener("change", () => shown && draw(...shown));
}

function widthOf(text, size) {
  ruler.font = `${size}px ${family}`;
  return ruler.measureText(text).width;
}

/** Lines that fit a node, broken between words where the language has them. */
function wrapped(label) {
  const lines = [""];
  const words = label.slice(0, 200).match(/[\p{sc=Latin}\p{N}\p{P}]{1,18}\s*|\S\s*/gu) ?? [];
  for (const word of words.map((each) => each.replace(/\s+/, " "))) {
    if (lines.at(-1) && widthOf(lines.at(-1) + word.trim(), LABEL.font) > LABEL.width) lines.push("");
    lines[lines.length - 1] += word;
  }
  const kept = lines.slice(0, LABEL.lines).map((line) => line.trim());
  if (lines.length > LABEL.lines) kept[LABEL.lines - 1] += "…";
  const width = Math.max(...kept.map((line) => widthOf(line, LABEL.font)));
  return { label: kept.join("\n"), width: width + 26, height: kept.length * LABEL.lineHeight + 16 };
}

function style() {
  const colour = (name) => getComputedStyle(box).getPropertyValue(`--${name}`).trim();
  const rules = {
    node: {
      label: "data(label)", width: "data(width)", height: "data(height)", shape: "round-rectangle",
      "font-family": family, "font-size": LABEL.font, "text-wrap": "wrap", "text-valign": "center",
      "line-height": LABEL.lineHeight / LABEL.font, color: colour("ink"),
      "background-color": colour("card"), "border-color": colour("quiet"), "border-width": 1,
    },
    "node.named": { "background-color": colour("tint"), "border-color": colour("accent"), "border-width": 1.5 },
    "node.answer": { color: colour("accent"), "border-color": colour("accent") },
    "node.answer.lit": { color: colour("on-accent"), "background-color": colour("accent") },
    "node.inferred": { color: colour("warn"), "border-color": colour("warn"), "border-style": "dashed" },
    "node.inferred.lit": { color: colour("warn"), "background-color": colour("warn-tint") },
    edge: {
      label: "data(label)", width: 1.25, "curve-style": "bezier", "target-arrow-shape": "triangle",
      "line-color": colour("faint"), "target-arrow-color": colour("faint"), color: colour("quiet"),
      "font-family": family, "font-size": RELATION.font, "text-wrap": "ellipsis", "text-max-width": RELATION.width,
      "text-background-color": colour("card"), "text-background-opacity": 1, "text-background-padding": 2,
    },
    "edge.rightward": { "source-endpoint": "50% 0%", "target-endpoint": "-50% 0%" },
    "edge.leftward": { "source-endpoint": "-50% 0%", "target-endpoint": "50% 0%" },
    "edge.branch": { label: "", "curve-style": "round-taxi", "taxi-direction": "horizontal", "taxi-radius": 8 },
    "edge.branch.rightward": { "taxi-turn": FORK, "target-label": "data(label)", "target-text-offset": "data(offset)" },
    "edge.branch.leftward": { "taxi-turn": -FORK, "source-label": "data(label)", "source-text-offset": "data(offset)" },
    "edge.lit": {
      width: 2, "line-color": colour("accent"), "target-arrow-color": colour("accent"), color: colour("ink"),
      "z-index": 1,
    },
  };
  return Object.entries(rules).map(([selector, style]) => ({ selector, style }));
}

function elementsOf(chains, entities, selected) {
  const nodes = new Map();
  const edges = new Map();
  const node = (entity, label) => {
    if (!nodes.has(entity)) nodes.set(entity, { data: { id: `n${nodes.size}`, entity, name: label, ...wrapped(label) }, classes: [] });
    return nodes.get(entity);
  };
  for (const chain of chains) {
    const lit = chain === selected ? ["lit"] : [];
    chain.evidence.forEach((fact, place) => {
      const [head, relation, tail] = chain.evidence_labels[place];
      const [source, target] = [node(fact[0], head).data.id, node(fact[2], tail).data.id];
      const key = JSON.stringify(fact);
      if (!edges.has(key)) edges.set(key, { data: { source, target, label: relationWords(relation) }, classes: [] });
      edges.get(key).classes.push(...lit);
    });
    // A choice has no id, only its text.
    const found = nodes.get(chain.id) ?? [...nodes.values()].find(({ data }) => data.name === chain.text);
    found?.classes.push(chain.inferred ? "inferred" : "answer", ...lit);
  }
  const named = entities.flatMap(({ id }) => nodes.get(id) ?? []);
  named.forEach((each) => each.classes.push("named"));
  return { nodes: [...new Set([...named, ...nodes.values()])], edges: [...edges.values()] };
}

/** Levels run left to right, or downwards on a phone. */
function position({ nodes, edges }) {
  const places = arrange(nodes.map(({ data }) => data.id), edges.map(({ data }) => [data.source, data.target]));
  const [along, across] = narrow.matches ? ["height", "width"] : ["width", "height"];
  const longest = Math.min(RELATION.width, Math.max(...edges.map(({ data }) => widthOf(data.label, RELATION.font))));
  const gap = narrow.matches ? 56 : longest + FORK + 40;
  const pitch = Math.max(...nodes.map(({ data }) => data[across])) + 10;
  const sizes = [];
  for (const { data } of nodes) {
    const { level } = places.get(data.id);
    sizes[level] = Math.max(sizes[level] ?? 0, data[along]);
  }
  for (const node of nodes) {
    const { level, rank } = places.get(node.data.id);
    const depth = sizes.slice(0, level).reduce((sum, size) => sum + size + gap, sizes[level] / 2);
    node.position = narrow.matches ? { x: rank * pitch, y: depth } : { x: depth, y: rank * pitch };
    node.data[along] = sizes[level];
  }
  if (narrow.matches) return;
  // An edge that joins the facing sides of its nodes passes under no other node.
  const pairs = edges.map(({ data }) => [data.source, data.target].sort().join());
  edges.forEach(({ data, classes }, at) => {
    const rise = places.get(data.target).level - places.get(data.source).level;
    const isAlone = pairs.indexOf(pairs[at]) === pairs.lastIndexOf(pairs[at]);
    if (!rise || !isAlone) return;
    classes.push(rise > 0 ? "rightward" : "leftward");
    // Branches of a tree fork early and run level, so that no line crosses another's label.
    const child = rise > 0 ? data.target : data.source;
    const isBefore = (id) => places.get(id).level < places.get(child).level;
    const parents = edges.filter(({ data: { source, target } }) => [source, target].includes(child) && [source, target].some(isBefore));
    if (parents.length > 1) return;
    classes.push("branch");
    data.offset = (gap - FORK) / 2;
  });
}

function fit() {
  const { w, h } = graph.elements().boundingBox();
  const zoom = Math.min(1.1, (box.clientWidth - 2 * MARGIN) / w);
  box.style.height = `${Math.min(720, Math.max(120, h * zoom + 2 * MARGIN))}px`;
  graph.resize().maxZoom(1.1).fit(MARGIN);
}

let lastWidth = 0;
new ResizeObserver(() => {
  if (graph && box.clientWidth && box.clientWidth !== lastWidth) requestAnimationFrame(() => graph && fit());
  lastWidth = box.clientWidth;
}).observe(box);

/** Draw the chain `selected`, and as many of those around it as stay readable. */
export function draw(chains, entities, selected) {
  shown = [chains, entities, selected];
  const first = MOST_CHAINS * Math.floor(Math.max(0, chains.indexOf(selected)) / MOST_CHAINS);
  const drawn = narrow.matches && selected ? [selected] : chains.slice(first, first + MOST_CHAINS);
  const elements = elementsOf(drawn, entities, selected);
  graph?.destroy();
  graph = null;
  byId("evidence").hidden = !elements.edges.length;
  if (!elements.edges.length) return;
  position(elements);
  // The wheel and a finger scroll the page, as they do everywhere else on it.
  graph = cytoscape({
    container: box, elements, style: style(), layout: { name: "preset" }, autounselectify: true,
    userZoomingEnabled: false, userPanningEnabled: false, boxSelectionEnabled: false, autoungrabify: narrow.matches,
  });
  graph.on("tap", "node", ({ target }) => showFacts(target.data("entity")));
  graph.on("mouseover mouseout", "node", ({ type }) => box.classList.toggle("pointing", type === "mouseover"));
  fit();
}
