// A reading in words, and the other readings that a user may pick to teach the KB.

import { post } from "./api.js";
import { button, make } from "./dom.js";
import { explain, percent, relationWords, say } from "./text.js";

const ARROW = String.raw`(?:<-(?:(?! [*?]).)+?->?|-(?:(?! [*?]).)+?->)`;
const STEP = /^(<?)-(.+)-(>?)$/s;

const literally = (text) => text.replace(/[.*+?^${}()|[\]\\]/g, "\\$&");

// A Chinese name for a relation is mostly a noun, which needs 的 and 是 to make a clause.
const predicate = (name) => (/^\p{sc=Han}*[^\P{sc=Han}于在]$/u.test(name) ? ` 的${name}是 ` : ` ${relationWords(name)} `);

/** Each chain of arrows becomes clauses in the order of a fact: "Emma written by A, and A born in ?". */
export function inWords(reading, entities) {
  const names = entities.map(({ label }) => literally(label)).sort((a, b) => b.length - a.length);
  const chain = new RegExp(`(${[...names, "(?!)"].join("|")}) (${ARROW}(?: \\* ${ARROW})*) \\?`, "s");
  const pieces = reading.split(chain);
  const parts = [pieces[0]];
  let letters = 0;
  for (let at = 1; at < pieces.length; at += 3) {
    const [name, arrows, after] = pieces.slice(at, at + 3);
    const steps = arrows.split(" * ");
    let start = make("b", {}, name);
    steps.forEach((step, place) => {
      const isLast = place === steps.length - 1;
      const end = isLast ? make("var.sought", {}, "?") : make("var", {}, String.fromCharCode(65 + letters++));
      const [, back, relation, forth] = STEP.exec(step);
      const [head, tail] = back && !forth ? [end, start] : [start, end];
      parts.push(head, make("span.relation", {}, predicate(relation)), tail, !isLast && say.and);
      start = end.cloneNode(true);
    });
    parts.push(after === " and " ? say.and : after);
  }
  return make("p.words", { title: reading }, parts);
}

export function readingSection(result, canTeach) {
  const { reading, alternatives, entities, confidence } = result;
  if (!reading && !alternatives.length) return null;
  return make(
    "section.reading",
    {},
    reading && [
      make(
        "div.heading",
        {},
        make("h2", {}, say.reading),
        result.status === "answered" && make("span.quiet", {}, say.confidence(percent(confidence))),
      ),
      inWords(reading, entities),
    ],
    alternatives.length > 0 && otherReadings(result, canTeach),
  );
}

function otherReadings({ question, reading, alternatives, entities, cause }, canTeach) {
  const outcome = make("p.quiet", { role: "status" }, !canTeach && say.teachingOff);

  async function teach(picked, pressed) {
    try {
      await post("corrections", { question, reading: picked });
    } catch (error) {
      outcome.textContent = explain(error);
      return;
    }
    for (const each of list.querySelectorAll("button")) {
      each.classList.toggle("picked", each === pressed);
      each.textContent = each === pressed ? say.picked : say.teach;
    }
    outcome.textContent = say.saved;
  }

  const item = (other) =>
    make(
      "li",
      {},
      inWords(other.reading, entities),
      canTeach && button("chip", (event) => teach(other.reading, event.currentTarget), say.teach),
    );
  const list = make("ul", {}, alternatives.map(item));
  const summary = make("summary", {}, reading ? say.others : say.readings);
  return make("details.others", { open: cause === "unsure" }, summary, list, outcome);
}
