// The timeline: all tracks and plots of a run on one axis. What it shows follows the address, and
// whatever the user does changes the address.
import { nextStart, rowsIn } from "../data/pyramid.js";
import { button, choice, fill, make, searchBox, titled, toolbar } from "../dom.js";
import { amount, figure, heading } from "../format.js";
import { viewOnOtherAxis } from "./axis_change.js";
import { chosen, choicesIn, makeUsual, shownOf, stripsOf, usualIn } from "./contents.js";
import { Crosshair } from "./crosshair.js";
import { Details } from "./details.js";
import { KEY_HELP, listenToKeys, listenToPointer } from "./gestures.js";
import { damageOf, stretchesBetweenSilences } from "./landmarks.js";
import { notices } from "./notices.js";
import { Picker } from "./picker.js";
import { PlotPanel } from "./plot_panel.js";
import { rowAt } from "./readings.js";
import { Ruler } from "./ruler.js";
import { TrackPanel } from "./track_panel.js";
import { View } from "./view.js";

/** @typedef {import("../data/table.js").Row} Row */
/** @typedef {import("./crosshair.js").Spot} Spot */

const NARROWEST_VIEW = 20;
/** How long the old picture stays while tiles load. */
const PATIENCE_MS = 60;
/** Panels outside the window are drawn once the view has rested, up to this many. */
const REST_MS = 200;
const MOST_DRAWN_UNSEEN = 40;
const MOST_LEADS = 40;
/** How much time is shown around a moment that a link leads to. */
const AROUND_A_MOMENT = 5e9;

function help() {
  return make("details", "help soft", make("summary", "", "Ctrl + wheel to zoom, drag to pan, click to select. Drag on the ruler, or with Shift, to sum up a stretch. Keys…"),
    make("p", "keys", ...KEY_HELP.map(([keys, meaning]) => make("span", "", make("kbd", "", keys), ` ${meaning}`))),
    make("p", "", "Where spans are too small to see, a line is filled as high as it is busy. A thin strip under a line holds the spans that "
      + "lie within others of their name. Red has failed or is not trusted, and a dashed red line marks damage. In a plot, the band reaches from the least to the greatest sample, the line is "
      + "their mean, and grey is time that no sample covers."));
}

export class Timeline {
  /**
   * @param {import("../data/run.js").Run} run @param {import("./contents.js").Group[]} groups
   * @param {import("../address.js").Address} address @param {AbortSignal} signal ends it
   */
  constructor(run, groups, address, signal) {
    this.run = run;
    this.groups = groups;
    this.address = address;
    this.signal = signal;
    this.view = new View(run.firstAxis(), 0, 1, 1);
    /** @type {(TrackPanel | PlotPanel)[]} */
    this.panels = [];
    /** @type {Row | undefined} */
    this.picked = undefined;
    /** The view before the last change of axis, and the one that it became. */
    this.lastChange = { axis: "", view: "", became: "" };
    this.frame = this.timer = this.turn = this.paintedAt = this.gutterWidth = this.followTimer = 0;
    /** While a drag holds a panel, the panels must stay. */
    this.isHeld = false;
    /** @type {(Awaited<ReturnType<typeof damageOf>>[0] & {element: HTMLElement})[]} */
    this.damage = [];

    this.ruler = new Ruler(run.utcAtZero());
    this.crosshair = new Crosshair(this);
    this.details = new Details(this);
    this.picker = new Picker(groups, address);
    this.filter = searchBox("Filter by name", (text) => address.set({ filter: text }, true));
    this.axisChoice = choice(run.axes, (index) => this.changeAxis(run.axes[index]));
    this.notices = make("div");
    this.marks = { selection: make("div", "selection"), spot: make("div", "spot") };
    this.jumps = make("p", "jumps soft");
    this.overlay = make("div", "overlay", this.marks.selection, this.crosshair.line);
    this.body = make("div", "panels");
    this.ruler.element.append(make("div", "overlay", this.crosshair.label));
    this.area = make("div", "timeline", this.ruler.element, this.body, this.overlay);
    Object.assign(this.area, { tabIndex: 0, role: "application",
      ariaLabel: `Timeline. ${KEY_HELP.map(([keys, meaning]) => `${keys}: ${meaning}`).join(". ")}.` });
    this.toolbar = toolbar("Timeline", this.filter, button("Add or remove…", () => this.picker.offer()), run.axes.length > 1 && this.axisChoice.element,
      make("span", "choice", button("+", () => this.zoom(0.5), "Zoom in"), button("−", () => this.zoom(2), "Zoom out"), button("All", () => this.showAll())));
    this.element = make("section", "timeline-section", this.toolbar, help(), this.jumps, this.area, this.details.element, this.notices, this.picker.element, this.crosshair.tooltip);
  }

  /** Call this once the element is in the page. It resolves when the first picture is drawn. */
  start() {
    const { address, signal } = this;
    listenToPointer(this, this.area);
    listenToKeys(this, this.area);
    address.watch(["axis", "view"], () => this.readView(), signal);
    address.watch(["axis", "filter", "show", "hide", "lead"], () => this.arrange(), signal);
    address.watch(["axis", "view"], () => this.followSoon(), signal);
    address.watch(["axis", "filter", "show", "hide", "lead", "row", "stretch"], () => this.readSelection(), signal);
    const observer = new ResizeObserver(() => {
      this.element.style.setProperty("--toolbar", `${this.toolbar.offsetHeight}px`);
      if (this.ruler.canvas.clientWidth === this.view.width || signal.aborted) return;
      this.readView();
      if (this.gutterWidth !== this.ruler.caption.offsetWidth) this.arrange();
    });
    observer.observe(this.area);
    signal.addEventListener("abort", () => observer.disconnect());
    addEventListener("scroll", () => this.panels.some((panel) => panel.isStale) && this.requestFrame(), { signal });
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => this.redraw(), { signal });
    cancelAnimationFrame(this.frame);
    this.frame = 0;
    return this.draw(false);
  }

  /** Call this before `start`. */
  async findLandmarks() {
    this.damage = (await damageOf(this.run)).map((mark) =>
      ({ ...mark, element: titled(make("div", "damage"), [heading(mark.problem.title), this.run.inputNames.get(mark.input)].filter(Boolean).join(" in ")) }));
    this.overlay.append(...this.damage.map(({ element }) => element));
    const stretches = await this.run.store.settle(() => stretchesBetweenSilences(this.run));
    fill(this.jumps, stretches.length > 0 && "Skip the silences:", ...stretches.map(([start, end]) => button(`at ${amount("time", start)}`, () => {
      const margin = (end - start) / 50 || AROUND_A_MOMENT;
      this.address.set({ axis: "time", view: this.fitted(start - margin, end + margin, "time") });
    })));
  }

  // ---- From the address to the picture ----

  /** Once the view has rested, lines that have something in it take the place of those that have not. */
  followSoon() {
    clearTimeout(this.followTimer);
    this.body.ariaBusy = "true";
    const timer = this.followTimer = setTimeout(async () => {
      const usual = await this.run.store.settle(() => usualIn(this.groups, this.run, this.isZoomed ? this.view.stretch : undefined));
      if (timer !== this.followTimer || this.signal.aborted) return;
      this.body.ariaBusy = "false";
      if (this.isHeld) {
        this.followTimer = setTimeout(() => this.followSoon(), REST_MS);
      } else if (makeUsual(this.groups, usual)) {
        this.arrange();
        this.details.update();
      }
    }, PATIENCE_MS * 2);
  }

  get axis() {
    return this.run.axes.find((axis) => axis === this.address.get("axis")) ?? this.run.firstAxis();
  }

  /** Positions in the address count only on the axis that they are of. @param {string} field */
  pairIn(field) {
    return this.address.get("axis") === this.axis ? this.address.getPair(field) : undefined;
  }

  get range() {
    return this.run.ranges[this.axis] ?? [0, 1];
  }

  get isZoomed() {
    return Boolean(this.pairIn("view"));
  }

  get stretch() {
    const pair = this.pairIn("stretch");
    return pair && { axis: this.axis, from: pair[0], to: pair[1] };
  }

  readView() {
    const [from, to] = this.pairIn("view") ?? this.range;
    this.view = new View(this.axis, from, to, Math.max(1, this.ruler.canvas.clientWidth));
    this.area.dataset.view = `${this.axis} ${from} ${to}`;
    this.axisChoice.press(this.run.axes.indexOf(this.axis));
    this.redraw();
  }

  arrange() {
    const hadFocus = this.body.contains(document.activeElement);
    if (this.filter.value !== this.address.get("filter")) this.filter.value = this.address.get("filter");
    this.gutterWidth = this.ruler.caption.offsetWidth;
    this.panels = shownOf(this.groups, this.address, this.axis).map((shown) =>
      (shown.group.isPlot ? new PlotPanel(shown, this.picker) : new TrackPanel(shown, this.picker, this.gutterWidth)));
    fill(this.body, ...this.panels.map((panel) => panel.element),
      !this.panels.length && make("p", "soft", this.address.get("filter").trim() ? "No name matches." : "Nothing is chosen to be shown."));
    const unshown = this.groups.filter(({ items }) => items.some((item) => item.lines[0].table.countOn(this.axis))).length - this.panels.length;
    fill(this.notices, unshown > 0 && button(`More tracks and plots (${figure(unshown)})…`, () => this.picker.offer()), ...notices(this.run, this.axis));
    if (hadFocus) this.area.focus({ preventScroll: true });
    this.crosshair.spot = undefined;
    this.redraw();
  }

  async readSelection() {
    const field = this.address.get("row");
    const [name, number] = field.split(":");
    this.details.element.ariaBusy = "true";
    const row = await this.run.placed.find((table) => table.name === name)?.row(Number(number));
    if (field !== this.address.get("row")) return;
    if (row || this.picked) this.redraw();
    this.picked = row;
    this.markSelection();
    this.details.update();
  }

  redraw() {
    for (const panel of this.panels) panel.isStale = true;
    this.requestFrame();
  }

  requestFrame() {
    this.area.ariaBusy = "true";
    this.frame ||= requestAnimationFrame(() => {
      this.frame = 0;
      if (!this.signal.aborted) this.draw(false);
    });
  }

  /** The stale panels in the window, or else some of the others. @param {boolean} isRested */
  duePanels(isRested) {
    const stale = this.panels.filter((panel) => panel.isStale);
    return isRested ? stale.slice(0, MOST_DRAWN_UNSEEN) : stale.filter(({ canvas }) => {
      const { top, bottom } = canvas.getBoundingClientRect();
      return bottom > 0 && top < innerHeight;
    });
  }

  /** If tiles take long to come, it first draws with those at hand. @param {boolean} isRested */
  async draw(isRested) {
    const { view, run: { store } } = this;
    const turn = ++this.turn;
    const due = this.duePanels(isRested);
    const paint = () => {
      this.paintedAt = performance.now();
      const ticks = this.ruler.draw(view);
      this.markSelection();
      return store.attempt(() => due.map((panel) => panel.draw(view, ticks, this.picked))).result;
    };
    clearTimeout(this.timer);
    // During a gesture, each frame has to show something.
    this.timer = setTimeout(paint, performance.now() - this.paintedAt < PATIENCE_MS ? 0 : PATIENCE_MS);
    await store.settle(() => turn === this.turn && due.forEach((panel) => panel.prepare(view)));
    if (turn !== this.turn || this.signal.aborted) return;
    clearTimeout(this.timer);
    paint().forEach((isExact, index) => {
      due[index].isStale = view !== this.view || Boolean(this.frame);
      due[index].element.classList.toggle("rough", !isExact);
    });
    this.crosshair.update();
    this.area.ariaBusy = String(Boolean(this.frame));
    if (!isRested && this.panels.some((panel) => panel.isStale)) this.timer = setTimeout(() => this.frame || this.draw(true), REST_MS);
  }

  markSelection() {
    const { view, stretch, marks: { selection } } = this;
    for (const { element, position } of this.damage) {
      element.hidden = view.axis !== "time" || position < view.from || position > view.to;
      element.style.left = `${view.xOf(position)}px`;
    }
    const extent = stretch ? { start: stretch.from, end: stretch.to } : view.axis === "time" ? this.picked?.extent("time") : undefined;
    selection.hidden = !extent || extent.end < view.from || extent.start > view.to;
    if (!extent) return;
    const [left, right] = [extent.start, extent.end].map((end) => Math.max(0, Math.min(view.width, view.xOf(end))));
    Object.assign(selection.style, { left: `${left}px`, width: `${right - left}px` });
  }

  /** Frames the line that the keyboard has chosen. */
  markSpot() {
    const { spot } = this.crosshair;
    if (!spot) return this.marks.spot.remove();
    Object.assign(this.marks.spot.style, { top: `${spot.band.top}px`, height: `${spot.band.height}px` });
    spot.panel.canvas.after(this.marks.spot);
  }

  /** All layers of all lines that are shown, from the top. @returns {Spot[]} */
  spots() {
    return this.panels.flatMap((panel) => (panel instanceof TrackPanel ? panel.bands.map((band) => ({ panel, band })) : []));
  }

  /** @param {import("../data/table.js").Line} line */
  find(line) {
    const group = this.groups.find(({ items }) => items.some((item) => item.lines.includes(line)));
    const item = group?.items.find((each) => each.lines.includes(line));
    return group && item && { group, item };
  }

  /** Brings a line into the upper part of the window, which the details leave free. @param {Spot} spot */
  scrollTo({ panel, band }) {
    const top = panel.canvas.getBoundingClientRect().top + band.top;
    if (top < 70 + this.toolbar.offsetHeight || top > innerHeight * 0.55) scrollBy(0, top - innerHeight * 0.3);
  }

  // ---- From the user to the address ----

  /** The value for the field "view" that comes nearest to a stretch. @param {number} from @param {number} to @param {Axis} axis */
  fitted(from, to, axis = this.axis) {
    const [first, last] = this.run.ranges[axis] ?? [0, 1];
    const size = Math.max(to - from, NARROWEST_VIEW, Math.abs(to) * 1e-13);
    const start = Math.round(Math.max(first, Math.min((from + to - size) / 2, last - size)));
    return size < last - first ? `${start}:${start + Math.round(size)}` : "";
  }

  /** @param {number} from @param {number} to */
  show(from, to, isGesture = true) {
    this.address.set({ axis: this.axis, view: this.fitted(from, to) }, isGesture);
  }

  showAll() {
    this.address.set({ view: undefined });
  }

  /** @param {number} factor of the stretch in view @param {number} share across it, of what stays put */
  zoom(factor, share = 0.5) {
    const { from, to } = this.view;
    const pivot = from + (to - from) * share;
    this.show(pivot - (pivot - from) * factor, pivot + (to - pivot) * factor);
  }

  /** @param {number} share of the stretch in view */
  pan(share) {
    const { from, to } = this.view;
    this.show(from + (to - from) * share, to + (to - from) * share);
  }

  /** @param {Axis} other */
  async changeAxis(other) {
    const { axis, from, to } = this.view;
    if (other === axis) return;
    const before = this.isZoomed ? this.address.get("view") : "";
    let view = "";
    if (before && this.lastChange.axis === other && this.lastChange.became === before) {
      view = this.lastChange.view;
    } else if (before) {
      this.area.ariaBusy = "true";
      const lanes = (this.panels.length ? this.panels : this.groups).map(({ items }) => items.flatMap((item) => stripsOf(item, true))
        .filter(({ line: { table } }) => table.countOn(other) && table.countOn(axis))).filter((strips) => strips.length);
      const ends = await this.run.store.settle(() => viewOnOtherAxis(lanes, { axis, from, to }, other));
      if (ends.every(Number.isFinite)) view = this.fitted(ends[0], ends[1], other);
    }
    this.lastChange = { axis, view: before, became: view };
    this.address.set({ axis: other, view, stretch: undefined });
  }

  /** @param {number} a @param {number} b */
  selectStretch(a, b) {
    this.address.set({ axis: this.axis, stretch: `${Math.round(Math.min(a, b))}:${Math.round(Math.max(a, b))}`, row: undefined }, true);
  }

  clearSelection() {
    if (this.details.element.contains(document.activeElement)) this.area.focus({ preventScroll: true });
    this.address.set({ row: undefined, stretch: undefined, lead: undefined });
  }

  /** @param {Row | undefined} row @param {import("../address.js").Changes} [changes] to go with it */
  pick(row, changes) {
    this.address.set({ row: row && `${row.table.name}:${row.number}`, stretch: undefined, ...changes });
  }

  async pickAtCrosshair() {
    const { view, crosshair: { spot, position } } = this;
    this.pick(spot && position !== undefined ? await this.run.store.settle(() => rowAt(spot.band, view, position)) : undefined);
  }

  /** The view that shows a row with some room around it. @param {import("../data/table.js").Extent} extent @param {Axis} axis */
  viewAround({ start, end }, axis) {
    const [first, last] = this.run.ranges[axis] ?? [0, 1];
    const margin = end - start || Math.min(axis === this.axis ? this.view.to - this.view.from : Infinity, (last - first) / 50) / 2;
    return this.fitted(start - margin, end + margin, axis);
  }

  zoomToSelection() {
    const { stretch, axis } = this;
    const extent = this.picked?.extent(axis);
    if (stretch) this.show(stretch.from, stretch.to, false);
    else if (extent) this.address.set({ axis, view: this.viewAround(extent, axis) });
  }

  /** Selects the next or the previous row of the line at the crosshair, or else of the selected row. @param {number} direction */
  async step(direction) {
    const { axis, picked, view, crosshair } = this;
    const band = crosshair.spot?.band ?? this.spots().find((spot) => !picked || spot.band.itemOf.has(picked.strip))?.band;
    const strips = band ? [...band.itemOf.keys()] : picked?.strip.line.strips ?? [];
    const current = picked && strips.includes(picked.strip) ? picked : undefined;
    const position = current?.extent(axis)?.start ?? crosshair.position ?? (direction > 0 ? view.from - 1 : view.to);
    const row = await this.run.store.settle(() => {
      const startingAt = (/** @type {number} */ from) => rowsIn(strips, { axis, from, to: from + 1 })
        .filter((each) => each.extent(axis)?.start === from).sort((a, b) => (a.number - b.number) * direction);
      return (current && startingAt(position).find((each) => (each.number - current.number) * direction > 0))
        ?? startingAt(nextStart(strips, axis, position, direction))[0];
    });
    if (row) this.pickAndPan(row);
  }

  /** Selects a row, and pans to it if it is out of view. @param {Row} row */
  pickAndPan(row) {
    const { axis, view } = this;
    const start = row.extent(axis)?.start ?? view.from;
    const half = (view.to - view.from) / 2;
    this.pick(row, start < view.from || start > view.to ? { axis, view: this.fitted(start - half, start + half) } : {});
  }

  /**
   * Puts some tracks, plots or their items first, and zooms to a row or a stretch of time if one is given.
   * @param {{id: string}[]} leads @param {import("../data/table.js").Extent} [extent] @param {Row} [row]
   */
  bringUp(leads, extent, row) {
    const [first = 0, last = 0] = this.run.ranges.time ?? [];
    const { start = 0, end = 0 } = extent ?? {};
    const margin = end - start || Math.min(AROUND_A_MOMENT, (last - first) / 50);
    this.pick(row, { lead: leads.slice(0, MOST_LEADS).map(({ id }) => id), filter: undefined, axis: first < last ? "time" : this.axis,
      view: extent && this.fitted(start - margin, end + margin, "time"), stretch: !row && start < end ? `${start}:${end}` : undefined });
    this.area.focus({ preventScroll: true });
    this.element.scrollIntoView();
  }

  /** Selects a row, and brings it into view. @param {Row | undefined} row @param {Axis} preferred */
  reveal(row, preferred = this.axis) {
    const axis = [preferred, ...this.run.axes].find((each) => this.run.axes.includes(each) && row?.extent(each));
    const extent = axis && row?.extent(axis);
    const shown = row && this.find(row.strip.line);
    if (!extent || !shown) return row && this.pick(row);
    const isInSight = this.panels.some(({ items }) => items.includes(shown.item));
    const isChosen = choicesIn(this.address)(shown.group, shown.item);
    this.pick(row, { axis, view: this.viewAround(extent, axis),
      ...(!isInSight && { filter: undefined }), ...(!isInSight && !isChosen && chosen(this.address, shown.group, shown.item, true)) });
    const spot = this.spots().find(({ band }) => row && band.strips.includes(row.strip));
    this.area.focus({ preventScroll: true });
    if (spot) this.scrollTo(spot);
  }
}
