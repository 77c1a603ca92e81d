// The crosshair: its line, its position in words, each series' value, and the tooltip.
import { make } from "../dom.js";
import { place } from "../format.js";
import { PlotPanel } from "./plot_panel.js";
import { readBand } from "./readings.js";
import { clockText, dateText } from "./ruler.js";

/** @typedef {{panel: import("./track_panel.js").TrackPanel, band: import("./track_panel.js").Band}} Spot */

export class Crosshair {
  /** @param {import("./timeline.js").Timeline} timeline */
  constructor(timeline) {
    this.timeline = timeline;
    /** In the picture, if it is shown. @type {number | undefined} */
    this.x = undefined;
    /** The layer of a line that it points at. @type {Spot | undefined} */
    this.spot = undefined;
    this.line = make("div", "crosshair");
    this.label = make("output", "position");
    this.label.ariaLive = "off";
    this.tooltip = make("div", "tooltip");
    this.tooltip.role = "status";
    this.turn = 0;
  }

  get position() {
    return this.x === undefined ? undefined : this.timeline.view.positionAt(this.x);
  }

  /** @param {number | undefined} x @param {Spot} [spot] */
  moveTo(x, spot) {
    this.x = x === undefined ? x : Math.max(0, Math.min(this.timeline.view.width, x));
    this.spot = spot;
    this.update();
  }

  /** @param {number} position */
  describePosition(position) {
    const { view, ruler: { utcAtZero, dates } } = this.timeline;
    const pixel = view.around(position, 1);
    const utc = (utcAtZero ?? 0) + position / 1000;
    const clock = dates.length ? ` · ${dates.length > 1 ? `${dateText(utc)} ` : ""}${clockText(utc, view.precision)}` : "";
    this.label.textContent = place(view.axis, position) + clock;
    this.label.title = `This pixel: ${place(view.axis, pixel.from, pixel.to)}`;
    const half = this.label.offsetWidth / 2;
    this.label.style.left = `${Math.max(half, Math.min(view.width - half, this.x ?? 0))}px`;
    this.line.style.left = `${Math.min(view.width - 1, this.x ?? 0)}px`;
  }

  /** @param {string[]} lines */
  showTooltip(lines) {
    const { tooltip, spot } = this;
    tooltip.textContent = lines.filter(Boolean).join("\n");
    tooltip.hidden = !tooltip.textContent;
    if (!spot || tooltip.hidden) return;
    const box = spot.panel.canvas.getBoundingClientRect();
    const [x, top] = [box.left + (this.x ?? 0), box.top + spot.band.top];
    const below = top + spot.band.height + 8;
    const left = x + 14 + tooltip.offsetWidth < document.documentElement.clientWidth ? x + 14 : x - 14 - tooltip.offsetWidth;
    tooltip.style.left = `${Math.max(0, left)}px`;
    tooltip.style.top = `${below + tooltip.offsetHeight < innerHeight ? below : Math.max(0, top - 8 - tooltip.offsetHeight)}px`;
  }

  /** A reading that still waits for a tile stays blank, so that none is ever stale or rough by accident. */
  update() {
    if (this.x === undefined && this.line.hidden) return;
    const turn = ++this.turn;
    const { position, spot, timeline: { view, panels, run } } = this;
    const plots = panels.filter((panel) => panel instanceof PlotPanel);
    this.line.hidden = this.label.hidden = position === undefined;
    if (position !== undefined) this.describePosition(position);
    const { result, more } = run.store.attempt(() => (position === undefined ? undefined
      : { values: plots.map((plot) => plot.read(view, position)), lines: spot ? readBand(spot.band, view, position) : [] }));
    const readings = more ? undefined : result;
    plots.forEach((plot, index) => plot.readings.forEach((output, series) => {
      output.textContent = readings?.values[index][series] ?? "";
      output.className = /\d/.test(output.textContent) ? "" : "soft";
    }));
    this.showTooltip(readings?.lines ?? []);
    this.label.ariaBusy = String(Boolean(more));
    more?.then(() => turn === this.turn && this.update());
  }
}
