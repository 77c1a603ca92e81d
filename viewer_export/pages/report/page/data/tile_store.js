// A run's tiles: those in the page, and those that are loaded from the folder beside it.
import { Tile } from "./tile.js";

/** One picture or reading opens at most this many tiles. Past that, it makes do with bundles. */
const MOST_OPENED = 400;
const MOST_KEPT = 2 * MOST_OPENED;

/** @type {Map<string, PackedTile>} */
const arrived = new Map();
globalThis.diagconvTile = (/** @type {string} */ name, /** @type {PackedTile} */ packed) => { arrived.set(name, packed); };

/** The tile that the script hands over, if any. @param {string} folder @param {string} name @returns {Promise<PackedTile | undefined>} */
function fetchTile(folder, name) {
  return new Promise((resolve) => {
    const script = document.createElement("script");
    script.src = `${encodeURIComponent(folder)}/${name}.tile.js`;
    script.onload = script.onerror = () => {
      resolve(arrived.get(name));
      arrived.delete(name);
      script.remove();
    };
    document.head.append(script);
  });
}

/** It has the event "missing", for a tile that is not where it should be. */
export class TileStore extends EventTarget {
  /** @param {RunData} run */
  constructor(run) {
    super();
    this.run = run;
    /** The least recently used first. @type {Map<number, Tile>} */
    this.kept = new Map();
    /** @type {Map<number, Promise<Tile | undefined>>} */
    this.loading = new Map();
    /** @type {Set<number>} */
    this.missing = new Set();
    this.hasLoadedAny = false;
    /** What the work in hand has opened, and what it waits for. */
    this.opened = /** @type {Map<number, Tile | undefined>} */ (new Map());
    this.awaited = /** @type {Promise<unknown>[]} */ ([]);
  }

  /** @param {number} number */
  isLost(number) {
    const lacksFolder = !this.run.tileFolder || (this.missing.size > 0 && !this.hasLoadedAny);
    return !(number in this.run.tiles) && (lacksFolder || this.missing.has(number));
  }

  /** @param {number} number @param {Tile} tile */
  keep(number, tile) {
    this.kept.delete(number);
    this.kept.set(number, tile);
    if (this.kept.size > MOST_KEPT) this.kept.delete(/** @type {number} */ (this.kept.keys().next().value));
    return tile;
  }

  /** @param {number} number */
  atHand(number) {
    const tile = this.kept.get(number) ?? (number in this.run.tiles ? new Tile(this.run.tiles[number]) : undefined);
    return tile && this.keep(number, tile);
  }

  /** Nothing if the tile is lost. @param {number} number @returns {Promise<Tile | undefined>} */
  async load(number) {
    const tile = this.atHand(number);
    if (tile || this.isLost(number)) return tile;
    const loading = this.loading.get(number)
      ?? fetchTile(this.run.tileFolder ?? "", `${this.run.tileChecksums?.slice(8 * number, 8 * number + 8)}-${number}`).then((packed) => {
        this.loading.delete(number);
        this.hasLoadedAny ||= packed !== undefined;
        if (packed) return this.keep(number, new Tile(packed));
        this.missing.add(number);
        this.dispatchEvent(new Event("missing"));
        return undefined;
      });
    this.loading.set(number, loading);
    return loading;
  }

  /** For work within `attempt`: the tile if it is at hand. Otherwise its loading starts. @param {number} number */
  open(number) {
    if (this.opened.has(number) || this.opened.size >= MOST_OPENED) return this.opened.get(number);
    const tile = this.atHand(number);
    if (!tile && !this.isLost(number)) this.awaited.push(this.load(number));
    this.opened.set(number, tile);
    return tile;
  }

  /**
   * Does some work with the tiles that are at hand. If it asked for others, `more` resolves once
   * they have come, and the work can then be done better.
   * @template Result @param {() => Result} work
   */
  attempt(work) {
    this.opened = new Map();
    this.awaited = [];
    const result = work();
    return { result, more: this.awaited.length ? Promise.all(this.awaited) : undefined };
  }

  /** Repeats the work until it has all the tiles that it can get. @template Result @param {() => Result} work */
  async settle(work) {
    for (;;) {
      const { result, more } = this.attempt(work);
      if (!more) return result;
      await more;
    }
  }
}
