// A thread or an event has one colour all over the page. Red is kept for what is not trusted.

const PALETTE = ["#3f7cc8", "#e0901a", "#1f9e8a", "#9a6bd0", "#6aa630", "#d062a8", "#35b0d8", "#a9774a",
  "#7f8b9b", "#b8a516"];

/** The place of each name among all that have a colour. @type {Map<string, number>} */
const places = new Map();

/** Each time that the palette is used up, it is mixed with a new share of white or black. @param {number} place */
export function colourAt(place) {
  const round = Math.floor(place / PALETTE.length);
  // Multiples of the golden ratio never repeat, and lie far from those just before them.
  const step = Math.ceil(round / 2) * 0.618 % 1;
  // Much black would hide a pale column on a dark page.
  const [grey, share] = round % 2 ? [255, 0.15 + 0.3 * step] : [0, round && 0.05 + 0.15 * step];
  return PALETTE[place % PALETTE.length].replace(/\w\w/g, (pair) =>
    Math.round(parseInt(pair, 16) * (1 - share) + grey * share).toString(16).padStart(2, "0"));
}

/** Names that are first asked for one after the other get different hues. @param {string} name */
export function placeOf(name) {
  if (!places.has(name)) places.set(name, places.size);
  return places.get(name) ?? 0;
}

/** @param {string} name */
export const colourOf = (name) => colourAt(placeOf(name));

/** Thin lines in two shades of one hue look alike. @param {number} place @param {number} other */
export const lookAlike = (place, other) => (place - other) % PALETTE.length === 0;
