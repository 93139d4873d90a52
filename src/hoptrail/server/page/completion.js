// The list of names under the question box, as an ARIA combobox. Enter asks unless a name was moved to.

import { get, turns } from "./api.js";
import { fill, make } from "./dom.js";
import { relationWords } from "./text.js";

const PAUSE_MS = 120;

export function addCompletion(input, list) {
  const takeTurn = turns();
  let completions = [];
  let active = -1;
  let rest = "";
  let timer;

  function close() {
    clearTimeout(timer);
    takeTurn();
    completions = [];
    list.hidden = true;
    input.ariaExpanded = "false";
    move(-1);
  }

  function move(place) {
    active = place;
    [...list.children].forEach((option, at) => (option.ariaSelected = String(at === place)));
    if (place < 0) input.removeAttribute("aria-activedescendant");
    else input.setAttribute("aria-activedescendant", `completion-${place}`);
  }

  function pick({ text }) {
    input.value = text + rest;
    input.setSelectionRange(text.length, text.length);
    close();
  }

  function option(completion, place) {
    const { id, label, name, relations } = completion.entity;
    const hasNamesake = completions.some(({ entity }) => entity.label === label && entity.id !== id);
    const notes = [hasNamesake ? id : name !== label && name, relations.map(relationWords).join(", ")];
    return make(
      "li",
      { id: `completion-${place}`, role: "option", onclick: () => pick(completion) },
      make("span", {}, label),
      make("span.quiet", {}, notes.filter(Boolean).join(" · ")),
    );
  }

  async function suggest() {
    const isLatest = takeTurn();
    const typed = input.value.slice(0, input.selectionStart);
    const found = await get("complete", { q: typed }).catch(() => ({ completions: [] }));
    if (!isLatest()) return;
    rest = input.value.slice(typed.length);
    completions = found.completions.filter(({ text }) => text !== typed.trimEnd());
    if (!completions.length) return close();
    fill(list, completions.map(option));
    input.ariaExpanded = "true";
    move(-1);
  }

  function changed(event) {
    clearTimeout(timer);
    move(-1);
    if (!event.isComposing) timer = setTimeout(suggest, PAUSE_MS);
  }

  input.addEventListener("input", changed);
  input.addEventListener("compositionend", changed);
  input.addEventListener("blur", close);
  input.form.addEventListener("submit", close);
  list.addEventListener("mousedown", (event) => event.preventDefault()); // keeps the focus in the box
  input.addEventListener("keydown", (event) => {
    if (event.isComposing || !completions.length) return;
    const count = completions.length;
    if (event.key === "ArrowDown") move((active + 1) % count);
    else if (event.key === "ArrowUp") move((Math.max(active, 0) + count - 1) % count);
    else if (event.key === "Escape") close();
    else if (["Enter", "Tab"].includes(event.key) && active >= 0) pick(completions[active]);
    else return;
    event.preventDefault();
  });
}
