// The forms, and the way from a submitted question to what is shown. The address holds the question, after #.

import { answerSections, choiceSection, valueInWords } from "./answers.js";
import { get, hasToken, post, setToken, turns } from "./api.js";
import { addCompletion } from "./completion.js";
import { button, byId, fill, make } from "./dom.js";
import { draw } from "./drawing.js";
import { hideFacts } from "./facts.js";
import { readingSection } from "./reading.js";
import { applyLanguage, explain, say, switchLanguage } from "./text.js";
import { unknownSections } from "./unknown.js";

const FIRST_ANSWERS = 10;
const SHORT_QUESTION = 15;

const [form, box, output] = ["asking", "question", "output"].map(byId);
const mode = form.elements.mode;
const takeTurn = turns();
let info = null;
let latest = null;

function complain(error) {
  const isLocked = error.status === 401;
  if (isLocked) {
    form.hidden = output.hidden = byId("examples").hidden = true;
    byId("unlock").hidden = false;
    byId("token").focus();
  }
  if (!isLocked || hasToken()) fill(byId("problem"), isLocked ? say.wrongToken : explain(error));
}

function showForm() {
  const isChoice = mode.value === "choose";
  const { kb } = info;
  document.title = `${kb.name} · hoptrail`;
  byId("about").textContent = say.about(kb);
  byId("submit").textContent = say[mode.value];
  byId("choices-field").hidden = !isChoice;
  byId("infer-field").hidden = isChoice;
  const examples = kb.examples.map((question) => button("chip", () => submit(question), question));
  fill(byId("examples"), make("h2", {}, say.examples), make("div.chips", {}, examples));
  byId("examples").hidden = isChoice || !examples.length;
}

function showResult() {
  output.hidden = !latest;
  if (!latest) return;
  const [result, status] = [byId("result"), byId("status")];
  if (latest.choices) {
    fill(result, choiceSection(latest));
    status.textContent = latest.basis === "none" ? say.unknown : `${say.likeliest}: ${latest.answer}`;
    return;
  }
  const { question, entities, answers, value } = latest;
  const isAnswered = latest.status === "answered";
  const typed = ({ span }) => [...question].slice(...span).join("");
  if (!isAnswered) draw([], []);
  fill(
    result,
    question.length > SHORT_QUESTION && make("p.asked.quiet", {}, question),
    entities.filter((each) => each.corrected).map((each) => make("p.notice", {}, say.corrected(typed(each), each.label))),
    isAnswered ? answerSections(latest, showMore) : unknownSections(latest, submit),
    readingSection(latest, info.corrections),
  );
  const summary = value === null ? answers.slice(0, FIRST_ANSWERS).map(({ label }) => label).join(", ") : valueInWords(value);
  status.textContent = isAnswered ? summary : say.unknown;
}

async function showMore() {
  const seen = latest.answers.length;
  await follow(10 * seen);
  output.querySelectorAll(".answers summary")[seen]?.focus();
}

/** Ask what the address says. */
async function follow(top = FIRST_ANSWERS) {
  const isLatest = takeTurn();
  const address = new URLSearchParams(location.hash.slice(1));
  const [question, choices, infer] = [address.get("q"), address.getAll("c"), address.has("infer")];
  box.value = question ?? "";
  byId("infer").checked = infer;
  mode.value = choices.length ? "choose" : "ask";
  if (choices.length) byId("choices").value = choices.join("\n");
  byId("problem").hidden = true;
  showForm();
  output.ariaBusy = "true";
  const slow = setTimeout(() => isLatest() && (byId("submit").textContent = say.working), 400);
  let result = null;
  try {
    if (choices.length) result = await post("choose", { question, choices });
    else if (question) result = await post("ask", { question, top, infer });
  } catch (error) {
    if (isLatest()) complain(error);
  }
  clearTimeout(slow);
  if (!isLatest()) return;
  latest = result;
  output.ariaBusy = "false";
  byId("submit").textContent = say[mode.value];
  hideFacts();
  showResult();
}

function submit(question) {
  const address = new URLSearchParams({ q: question });
  if (mode.value === "choose") {
    const choices = byId("choices").value.split("\n").map((line) => line.trim()).filter(Boolean);
    if (choices.length < 2) {
      fill(byId("problem"), say.fewChoices);
      return byId("choices").focus();
    }
    choices.forEach((choice) => address.append("c", choice));
  } else if (byId("infer").checked) address.set("infer", "1");
  if (location.hash !== `#${address}`) history.pushState(null, "", `#${address}`);
  // A pressed example is about to be replaced, and a phone's keyboard would cover the answer.
  if (matchMedia("(pointer: coarse)").matches) box.blur();
  else if (!form.contains(document.activeElement)) box.focus();
  scrollTo(0, 0);
  follow();
}

async function start() {
  try {
    info = await get("info");
  } catch (error) {
    return complain(error);
  }
  byId("unlock").hidden = true;
  form.hidden = false;
  if (!location.hash) box.focus();
  follow();
}

function onSubmit(element, handle) {
  element.addEventListener("submit", (event) => {
    event.preventDefault();
    handle();
  });
}

onSubmit(form, () => box.value.trim() && submit(box.value.trim()));
onSubmit(byId("unlock"), () => {
  setToken(byId("token").value);
  byId("token").value = "";
  start();
});
byId("modes").addEventListener("change", () => {
  takeTurn();
  latest = null;
  byId("problem").hidden = true;
  showForm();
  showResult();
});
byId("infer").addEventListener("change", () => latest && submit(latest.question));
byId("language").addEventListener("click", () => {
  switchLanguage();
  if (!info || form.hidden) return;
  hideFacts();
  showForm();
  showResult();
});
addEventListener("popstate", () => info && follow());
addCompletion(box, byId("completions"));
applyLanguage();
start();
