// The panel of one entity's facts, from which its neighbours can be visited in turn.

import { get, turns } from "./api.js";
import { button, byId, fill, make } from "./dom.js";
import { explain, relationWords, say } from "./text.js";

const PAGE = 50;

const panel = byId("facts");
const takeTurn = turns();
let opener = null;

export const entityLink = ({ id, label }, look = "link") => button(look, () => showFacts(id), label);

export function hideFacts() {
  takeTurn();
  panel.hidden = true;
}

function close() {
  hideFacts();
  opener?.focus();
}

panel.addEventListener("keydown", (event) => event.key === "Escape" && close());

export async function showFacts(id) {
  const isLatest = takeTurn();
  const facts = await get("facts", { entity: id }).catch((error) => ({ id, label: id, groups: [], error }));
  if (!isLatest()) return;
  if (!panel.contains(document.activeElement)) opener = document.activeElement;
  const title = make("h2", {}, facts.label, facts.id !== facts.label && make("span.quiet", {}, facts.id));
  const unseen = facts.total_groups - facts.groups.length;
  fill(
    panel,
    make("div.heading", {}, title, button("link.quiet", close, say.close)),
    make("dl", {}, facts.groups.map((group) => rows(facts, group))),
    !facts.groups.length && make("p.quiet", {}, facts.error ? explain(facts.error) : say.noFacts),
    unseen > 0 && make("p.quiet", {}, say.moreGroups(unseen)),
  );
  panel.ariaLabel = facts.label;
  panel.focus({ preventScroll: true });
  panel.scrollIntoView({ block: "nearest" });
}

function rows(facts, group) {
  const relation = relationWords(group.label);
  const cell = make("dd");
  let shown = 0;

  function add({ neighbours, total, truncated }) {
    const links = neighbours.map((neighbour) => entityLink(neighbour));
    shown += links.length;
    cell.querySelector(".more")?.remove();
    cell.append(...links);
    const left = `${(total - shown).toLocaleString("en")}${truncated ? "+" : ""}`;
    if (shown < total) cell.append(button("link.more", more, say.moreFacts(left)));
    return links;
  }

  async function more({ currentTarget }) {
    currentTarget.disabled = true;
    try {
      const { groups } = await get("facts", { entity: facts.id, relation: group.relation, limit: PAGE, offset: shown });
      add(groups.find(({ direction }) => direction === group.direction))[0]?.focus();
    } catch (error) {
      Object.assign(currentTarget, { disabled: false, textContent: explain(error) });
    }
  }

  add(group);
  return [make("dt", {}, group.direction === "in" ? `… ${relation} ${facts.label}` : relation), cell];
}
