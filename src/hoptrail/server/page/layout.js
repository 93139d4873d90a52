// Where the nodes of some evidence go: a level for each hop from the question's entity, each parent
// beside the middle of its children. Cytoscape's own tree layout cannot run sideways with labels this wide.

/** For each id, its `level` and its `rank` across that level. `links` are pairs of ids; roots come from `ids`. */
export function arrange(ids, links) {
  const neighbours = new Map(ids.map((id) => [id, new Set()]));
  for (const [one, other] of links) {
    neighbours.get(one).add(other);
    neighbours.get(other).add(one);
  }
  const places = new Map();
  let leaves = 0;

  function grow(root) {
    places.set(root, { level: 0, children: [] });
    const queue = [root];
    for (const id of queue) {
      const { level, children } = places.get(id);
      children.push(...[...neighbours.get(id)].filter((other) => !places.has(other)));
      children.forEach((child) => places.set(child, { level: level + 1, children: [] }));
      queue.push(...children);
    }
  }

  function spread(id) {
    const place = places.get(id);
    const ranks = place.children.map(spread);
    return (place.rank = ranks.length ? (ranks[0] + ranks.at(-1)) / 2 : leaves++);
  }

  for (const id of ids) {
    if (places.has(id)) continue;
    grow(id);
    spread(id);
  }
  // A node where chains meet again goes to their middle, if that is free.
  for (const [id, place] of places) {
    const before = [...neighbours.get(id)].map((other) => places.get(other)).filter((each) => each.level < place.level);
    if (!before.length || (before.length === 1 && before[0].children.length > 1)) continue;
    const rank = before.reduce((sum, each) => sum + each.rank, 0) / before.length;
    const isInTheWay = (other) => other !== place && other.level === place.level && Math.abs(other.rank - rank) < 1;
    if (![...places.values()].some(isInTheWay)) place.rank = rank;
  }
  return places;
}
