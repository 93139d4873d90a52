// Why there is no answer, and what to do next.

import { get } from "./api.js";
import { button, fill, make } from "./dom.js";
import { entityLink } from "./facts.js";
import { relationWords, say } from "./text.js";

const RELATIONS_LISTED = 12;

const chips = (title, items) => make("section", {}, make("h2", {}, title), make("div.chips", {}, items));

/** The question with `name` in place of the words that it stands for, if those can be told. */
function reworded({ question, entities, reason }, name) {
  const letters = [...question]; // spans count characters, not UTF-16 units
  const span = entities.find(({ id }) => id === name)?.span;
  const unmatched = reason.match(/^"(.+)" /s)?.[1];
  let parts;
  if (span) parts = [letters.slice(0, span[0]).join(""), letters.slice(span[1]).join("")];
  else if (unmatched && question.includes(unmatched)) {
    const start = question.indexOf(unmatched);
    parts = [question.slice(0, start), question.slice(start + unmatched.length)];
  } else return null;
  return `${parts[0].replace(/\[$/, "")}[${name}]${parts[1].replace(/^\]/, "")}`;
}

function relationList() {
  const section = make("section", { hidden: true });
  const show = ({ relations, total }) => {
    const names = relations.map(({ label }) => relationWords(label));
    fill(section, make("h2", {}, say.relations), make("p", {}, [...names, ...(total > names.length ? ["…"] : [])].join(" · ")));
  };
  get("schema", { limit: RELATIONS_LISTED }).then(show, () => {});
  return section;
}

export function unknownSections(result, ask) {
  const { cause, reason, suggestions, entities } = result;
  const suggestion = (name) => {
    const question = reworded(result, name);
    const label = entities.find(({ id }) => id === name)?.label ?? name;
    if (!question) return entityLink({ id: name, label }, "chip");
    return button("chip", () => ask(question), label === name ? name : `${label} (${name})`);
  };
  const named = ({ id, label }) => entityLink({ id, label: cause === "ambiguous" ? `${label} (${id})` : label }, "chip");
  return [
    make(
      "section",
      {},
      make("p.unknown", {}, say.unknown),
      make("p", { title: reason }, say.reasons[cause] ?? reason),
      make("p.quiet", {}, say.hints[cause]),
    ),
    suggestions.length > 0 && chips(say.suggestions, suggestions.map(suggestion)),
    entities.length > 0 && chips(say.holds, entities.map(named)),
    ["no_relation", "no_entity", "unsure"].includes(cause) && relationList(),
  ];
}
