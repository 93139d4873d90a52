// What `ask` and `choose` found: a list in which opening an item shows its facts and lights them in the drawing.

import { button, make } from "./dom.js";
import { draw } from "./drawing.js";
import { entityLink } from "./facts.js";
import { percent, relationWords, say } from "./text.js";

const MOST_SHOWN = 1000;

function proof({ evidence, evidence_labels: labels, sources, sentences = [], sentence_sources: origins }, note) {
  const cited = (source) => source && make("span.source", {}, say.source(...source));
  const fact = (ids, place) => {
    const [head, relation, tail] = labels[place];
    return make(
      "li",
      {},
      entityLink({ id: ids[0], label: head }),
      make("span.relation", {}, ` ${relationWords(relation)} `),
      entityLink({ id: ids[2], label: tail }),
      cited(sources[place]),
    );
  };
  const quoted = sentences.map((sentence, place) => make("li", {}, make("q", {}, sentence), cited(origins[place])));
  return make("ul.proof", {}, note && make("li.quiet", {}, note), evidence.map(fact), quoted);
}

function list(chains, entities, selected, title, note) {
  const item = (chain) => {
    const summary = make("summary", { onclick: () => draw(chains, entities, chain) }, title(chain));
    return make("li", {}, make("details", { name: "answers", open: chain === selected }, summary, proof(chain, note(chain))));
  };
  draw(chains, entities, selected);
  return make("ul.answers", {}, chains.map(item));
}

export function valueInWords(value) {
  if (typeof value === "boolean") return value ? say.yes : say.no;
  // A year takes no comma.
  return value.toLocaleString("en", { maximumFractionDigits: Math.abs(value) < 1 ? 8 : 4, useGrouping: "min2" });
}

export function answerSections(result, askForMore) {
  const { value, answers, total, entities, reading } = result;
  const hasValue = value !== null;
  const [isOverview, isConnection] = ["facts of (", "connection of ("].map((start) => reading?.startsWith(start));
  const title = ({ label, inferred, score, evidence_labels: facts }) => [
    label,
    inferred && make("span.badge", {}, say.inferred(percent(score))),
    isOverview && make("span.quiet", {}, [...new Set(facts.map((fact) => relationWords(fact[1])))].join(", ")),
  ];
  const heading = isOverview ? say.neighbours(total) : isConnection ? say.connection : say.answers(total);
  const items = list(answers, entities, answers[0], title, (answer) => answer.inferred && say.inferredNote);
  const why = value === false && say.notStated;
  const left = total - answers.length;
  return [
    hasValue && make("section", {}, make("h2", {}, say.answers(1)), make("p.value", {}, valueInWords(value)), why && make("p.quiet", {}, why)),
    answers.length > 0 &&
      make(
        "section",
        {},
        make("h2", {}, hasValue ? say.basis : heading),
        items,
        left > 0 && answers.length < MOST_SHOWN && button("link.more", askForMore, say.more(left)),
      ),
    result.truncated && make("p.notice", {}, say.truncated),
  ];
}

export function choiceSection({ choices, index, basis }) {
  const title = ({ text, probability }) =>
    make("span.choice", {}, make("span", {}, text), percent(probability), make("progress", { value: probability, "aria-hidden": "true" }));
  const note = ({ evidence, sentences }) => !evidence.length && !sentences.length && say.noSupport;
  const verdict =
    basis === "none"
      ? make("p.unknown", {}, say.unknown)
      : [make("h2", {}, say.likeliest), make("p.value", {}, choices[index].text)];
  return [
    make("section", {}, verdict, make("p.quiet", {}, say.bases[basis])),
    make("section", {}, list(choices, [], basis === "none" ? null : choices[index], title, note)),
  ];
}
