// What the panel of a track and that of a plot have in common.
import { walk } from "../data/pyramid.js";
import { button, make, titled } from "../dom.js";
import { figure } from "../format.js";
import { stripsOf } from "./contents.js";

/** @typedef {import("./contents.js").Group} Group */
/** @typedef {import("./contents.js").Item} Item */
/** @typedef {{choose(group: Group, item: Item | undefined, isShown: boolean): void, offer(group: Group): void}} Chooser */

export class Panel {
  /** @param {ReturnType<typeof import("./contents.js").shownOf>[0]} shown @param {Chooser} chooser @param {number} height */
  constructor({ group, items, hiddenCount, leads }, chooser, height) {
    this.group = group;
    this.items = items;
    this.height = height;
    this.isStale = true;
    this.canvas = make("canvas");
    this.canvas.style.height = `${height}px`;
    this.gutter = make("div", "gutter");
    this.head = make("div", "panel-head", make("div", "panel-title", titled(make("h3", "", group.title), group.title),
      group.note && make("span", "soft note", group.note),
      hiddenCount > 0 && button(`${figure(hiddenCount)} more`, () => chooser.offer(group)),
      button("×", () => chooser.choose(group, undefined, false), `Remove ${group.title}`)));
    this.element = make("div", leads ? "panel leading" : "panel", this.head, make("div", "picture", this.gutter, this.canvas));
  }

  /** Asks for the tiles that its picture needs. This is work for TileStore.settle. @param {import("./view.js").View} view */
  prepare(view) {
    for (const strip of new Set(this.items.flatMap((item) => stripsOf(item, this.group.isPlot || undefined)))) walk(strip, view.stretch, view.suffices);
  }
}
