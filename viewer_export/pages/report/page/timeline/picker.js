// The list in which tracks, lines and series are added and removed.
import { button, fill, make, searchBox, swatch, titled } from "../dom.js";
import { figure, matcherOf } from "../format.js";
import { choicesIn, chosen } from "./contents.js";

/** @typedef {import("./contents.js").Group} Group */
/** @typedef {import("./contents.js").Item} Item */

const MOST_LISTED = 600;

export class Picker {
  /** @param {Group[]} groups @param {import("../address.js").Address} address */
  constructor(groups, address) {
    this.groups = groups;
    this.address = address;
    /** @type {(() => void)[]} */
    this.updates = [];
    this.search = searchBox("Find a series or a line", () => this.list());
    this.choices = make("div", "choices");
    this.element = make("dialog", "picker",
      make("div", "tools", make("h2", "", "What the timeline shows"), this.search,
        button("Reset", () => this.change({ show: undefined, hide: undefined, lead: undefined })), button("Done", () => this.element.close())),
      this.choices);
    this.element.ariaLabel = "What the timeline shows";
    this.element.addEventListener("click", (event) => event.target === this.element && this.element.close());
  }

  /** @param {Group} [group] to list alone */
  offer(group) {
    this.search.value = group ? `${group.title} ${group.note}`.trim() : "";
    this.list();
    this.element.showModal();
  }

  /** @param {Group} group @param {Item | undefined} item @param {boolean} isShown */
  choose(group, item, isShown) {
    this.change({ ...chosen(this.address, group, item, isShown), filter: undefined, lead: undefined });
  }

  /** @param {import("../address.js").Changes} changes */
  change(changes) {
    this.address.set(changes);
    this.update();
  }

  update() {
    this.isChosen = choicesIn(this.address);
    for (const update of this.updates) update();
  }

  /** @param {Group} group @param {Item | undefined} item @param {import("../dom.js").Child[]} label */
  checkbox(group, item, ...label) {
    const box = Object.assign(make("input"), { type: "checkbox" });
    const items = item ? [item] : group.items;
    box.addEventListener("change", () => this.choose(group, item, box.checked));
    this.updates.push(() => {
      const count = items.filter((each) => this.isChosen?.(group, each)).length;
      box.checked = count > 0;
      box.indeterminate = count > 0 && count < items.length;
    });
    return titled(make("label", "", box, ...label), item?.column?.description ?? item?.name);
  }

  list() {
    const matches = matcherOf(this.search.value);
    let found = 0;
    this.updates = [];
    fill(this.choices, ...this.groups.map((group) => {
      const items = group.items.filter((item) => matches(`${group.title} ${group.note} ${item.name} ${item.column?.name ?? ""} ${item.column?.description ?? ""}`)
        && found++ < MOST_LISTED);
      const isAlone = group.items.length === 1 && group.title.toLowerCase().startsWith(group.items[0].name.toLowerCase());
      return items.length > 0 && make("div", "",
        this.checkbox(group, undefined, make("b", "", group.title), make("span", "soft", group.note)),
        ...(isAlone ? [] : items).map((item) => this.checkbox(group, item, swatch(item.colour), make("span", "", item.name))));
    }), found > MOST_LISTED && make("p", "soft", `${figure(found - MOST_LISTED)} more: search for them by name.`),
    !found && make("p", "soft", "No name matches."));
    this.update();
  }
}
