// A thread or an event has one colour all over the page. Red is kept for what is not trusted.

const PALETTE = ["#3f7cc8", "#e0901a", "#1f9e8a", "#9a6bd0", "#6aa630", "#d062a8", "#35b0d8", "#a9774a",
  "#7f8b9b", "#b8a516"];

/** @type {Map<string, string>} */
const byName = new Map();

/** Each time that the palette is used up, it is mixed with another share of black or white. */
const SHADES = [[0, 0], [255, 0.4], [0, 0.25], [255, 0.2], [0, 0.12]];

/** @param {number} index */
export function colourAt(index) {
  const [grey, share] = SHADES[Math.floor(index / PALETTE.length) % SHADES.length];
  return PALETTE[index % PALETTE.length].replace(/\w\w/g, (pair) =>
    Math.round(parseInt(pair, 16) * (1 - share) + grey * share).toString(16).padStart(2, "0"));
}

const HUES = new Map(Array.from({ length: PALETTE.length * SHADES.length }, (_, index) => [colourAt(index), PALETTE[index % PALETTE.length]]));

/** The colour of the palette that it is a shade of. @param {string} colour */
export const hueOf = (colour) => HUES.get(colour);

/** Names that are first asked for one after the other get different colours. @param {string} name */
export function colourOf(name) {
  const colour = byName.get(name) ?? colourAt(byName.size);
  byName.set(name, colour);
  return colour;
}
