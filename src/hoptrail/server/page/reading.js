// The reading, and the other readings that a user may pick to teach the KB.

import { post } from "./api.js";
import { button, make } from "./dom.js";
import { explain, percent, say } from "./text.js";
import { inWords } from "./wording.js";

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
