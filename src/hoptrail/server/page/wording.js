// A reading in words: `Emma -written_by-> * -born_in-> ?` becomes "Emma written by A and A born in ?".
// Whatever is not recognised is shown as it stands.

import { make } from "./dom.js";
import { relationWords, say } from "./text.js";

const ARROW = String.raw`(?:<-(?:(?! [*?]).)+?->?|-(?:(?! [*?]).)+?->)`;
const STEP = /^(<?)-(.+)-(>?)$/s;
// An alternative may start from an entity that the result does not list.
const OTHER_NAME = String.raw`(?<=^|\(| and | or |not )(?!not )(?:(?! and | or )[^()])+?`;
const NOUN_IN_CHINESE = /^\p{sc=Han}*[^\P{sc=Han}于在]$/u;

const literally = (text) => text.replace(/[.*+?^${}()|[\]\\]/g, "\\$&");
const anyOf = (texts) => [...texts.toSorted((a, b) => b.length - a.length).map(literally), "(?!)"].join("|");

const relation = (text) => make("span.relation", {}, text);
const sought = () => make("var.sought", {}, "?");

/** One step, with its ends in the order of a fact. */
function clause(from, arrow, to) {
  const [, back, name, forth] = STEP.exec(arrow);
  const [head, tail] = back && !forth ? [to, from] : [from, to];
  const words = NOUN_IN_CHINESE.test(name) ? `的${name}是` : relationWords(name);
  return make("span.clause", {}, head, " ", relation(words), " ", tail);
}

export function inWords(written, entities) {
  const reading = written.replace(/^(facts|connection) of \((.*)\)$/s, "$1 of $2");
  const names = anyOf(entities.map(({ label }) => label));
  const tokens = [
    String.raw`count\(\? (?<counted>${ARROW}) \*\)`,
    String.raw`(?<start>${names}|\*|\)|${OTHER_NAME}) (?<arrows>${ARROW}(?: \* ${ARROW})*)(?<again>\.\.\.)? \?`,
    `(?<name>${names})`,
    `(?<operator>${anyOf(Object.keys(say.operators))})`,
    String.raw`(?<measure>\p{L}+(?:_\p{L}+)+)`,
  ];
  const letters = [..."ABCDEFGHIJKLMN"];

  function chain({ start, arrows, again }) {
    const marks = { "*": say.something, ")": say.those };
    let from = Object.hasOwn(marks, start) ? marks[start] : make("b", {}, start);
    const clauses = arrows.split(" * ").map((arrow, place, all) => {
      const to = place === all.length - 1 ? sought() : make("var", {}, letters.shift());
      const step = clause(from, arrow, to);
      from = to.cloneNode(true);
      return [place > 0 && say.operators[" and "], step];
    });
    return [start === ")" && say.then, clauses, again && say.again];
  }

  function word(token) {
    if (token.counted) return [say.howMany, "(", clause(sought(), token.counted, say.something), ")"];
    if (token.arrows) return chain(token);
    if (token.name) return make("b", {}, token.name);
    return token.operator ? say.operators[token.operator] : relation(relationWords(token.measure));
  }

  const parts = [];
  let done = 0;
  for (const match of reading.matchAll(new RegExp(tokens.join("|"), "gsu"))) {
    parts.push(reading.slice(done, match.index), word(match.groups));
    done = match.index + match[0].length;
  }
  return make("p.words", { title: written }, parts, reading.slice(done));
}
