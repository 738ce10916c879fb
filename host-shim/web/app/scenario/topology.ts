/** A level that Muster knows without a setting, for a scenario that has no topology yet. */
const USUAL_LEVEL = "network.topology.nvidia.com/leaf";

/** The levels that the forms offer, each with a word for it: `example.com/rack` is a rack. */
export function levelsToOffer(levels: readonly string[]): { label: string; word: string }[] {
  if (levels.length === 0) return [{ label: USUAL_LEVEL, word: "rack" }];
  return levels.map((label) => ({
    label,
    word: label === USUAL_LEVEL ? "rack" : label.replace(/.*\//, ""),
  }));
}
