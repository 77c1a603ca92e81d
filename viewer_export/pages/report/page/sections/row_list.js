// The rows of the tables of spans and events in their order, a page at a time, with a search.
import { nextStart, rowsIn } from "../data/pyramid.js";
import { button, fill, make, searchBox, toolbar } from "../dom.js";
import { figure, heading, inWords, matcherOf } from "../format.js";
import { conversationOf } from "./conversation.js";
import { tableOf } from "./table_view.js";

/** @typedef {import("../data/table.js").Table} Table */
/** @typedef {import("../data/table.js").Row} Row */

const PAGE_ROWS = 100;
/** A search lets the page draw and react this often. */
const BREATH_MS = 40;
/** A cell is written as in `1825/253`, but a message has those numbers in two columns. */
const CELL = /(\d)\/(\d)/g;

/** The spans of threads come first, and then texts, of which the timeline says the least. @param {Table} table */
const rankOf = (table) => [table.kind === "spans" && table.columnOf("laneName") && !table.columnOf("endLane"),
  table.kind === "events" && table.columnOf("label")?.type === "text", table.kind === "spans", true].findIndex(Boolean);

/** Amounts are not searched, and times only for what looks like one, which keeps a search quick. @param {Table} table @param {string} search */
function searchedIn(table, search) {
  return table.columns.filter((column) => ["text", "code", "bytes"].includes(column.type)
    || (column.type === "utc" && /\d[:-]\d/.test(search)) || (column === table.columnOf("start") && /\d\.|^[\d ]+$/.test(search))
    || (column.type === "uint" && !column.unit && !["start", "end", "length", "counter"].includes(column.role ?? "")));
}

/** The time and the label lead. @param {Table} table @param {string[][]} rows */
function shownOf(table, rows) {
  const leading = [table.columnOf("start"), table.columnOf("label")].filter((column) => column !== undefined);
  const isPosition = (/** @type {Column} */ column) => column.role === "end" || column.role === "start";
  const isTold = (/** @type {Column} */ column) => (isPosition(column) && table.countOn("time") > 0)
    || (column.role === "input" && new Set([...table.lines.map((line) => line.cell("input")),
      ...rows.map((row) => row[table.columns.indexOf(column)])]).size < 2);
  return [...leading, ...table.columns.filter((column) => !leading.includes(column) && !isTold(column))]
    .filter((column) => rows.some((row) => row[table.columns.indexOf(column)]));
}

export class RowList {
  /** @param {Table[]} tables @param {import("./run_view.js").Context} context @param {boolean} isConversation of a single table */
  constructor(tables, { run, timeline, address, signal }, isConversation = false) {
    this.isConversation = isConversation;
    this.run = run;
    this.address = address;
    this.tables = [...tables].sort((a, b) => rankOf(a) - rankOf(b));
    this.timeline = timeline;
    this.table = this.tables[0];
    /** @type {{table: Table, number: number} | undefined} */
    this.picked = undefined;
    /** @type {Row[]} */
    this.rows = [];
    this.turn = this.followTurn = 0;
    this.tableChoice = make("select", "", ...this.tables.map((table) => make("option", "", `${heading(table.title)} (${figure(table.data.count)})`)));
    this.tableChoice.ariaLabel = "Table";
    this.tableChoice.addEventListener("change", () => {
      this.table = this.tables[this.tableChoice.selectedIndex];
      this.list(0, 1);
    });
    this.search = searchBox(isConversation ? "Search the messages" : "Search the rows", (text) => {
      const place = this.rows.find((row) => this.isPicked(row)) ?? this.rows[0];
      if (text.trim()) this.list(0, 1);
      else this.listAround(place?.number ?? 0);
    });
    this.earlier = button("Earlier", () => this.list((this.rows[0]?.number ?? 0) - 1, -1));
    this.later = button("Later", () => this.list((this.rows.at(-1)?.number ?? 0) + 1, 1));
    this.status = make("p", "soft");
    this.status.role = "status";
    this.scroller = make("div", "scroll");
    this.element = make("section", isConversation ? "conversation" : "rows",
      toolbar(isConversation ? "Phone and network" : "Rows in order", !isConversation && this.tableChoice, this.search,
        make("span", "choice", this.earlier, this.later)), this.status, this.scroller);
    this.list(0, 1);
    address.watch(["row", "stretch"], () => this.follow(), signal);
  }

  /** @param {Row} row */
  isPicked(row) {
    return this.picked?.table === row.table && this.picked.number === row.number;
  }

  /** The selected row. A conversation takes its first message from the selected moment on, or else its last. */
  async selection() {
    const [name, digits] = this.address.get("row").split(":");
    const table = this.tables.find((each) => each.name === name);
    if (table || !this.isConversation) return table && { table, number: Number(digits) || 0 };
    const selected = await this.run.placed.find((each) => each.name === name)?.row(Number(digits));
    const moment = selected ? selected.extent("time")?.start : this.timeline?.axis === "time" ? this.timeline.stretch?.from : undefined;
    const { strips } = this.table;
    return moment === undefined ? undefined : this.run.store.settle(() => {
      const from = [1, -1].map((direction) => nextStart(strips, "time", moment - 1000, direction)).find(Number.isFinite) ?? 0;
      return rowsIn(strips, { axis: "time", from, to: from + 1 }).at(0);
    });
  }

  /** Turns to what the timeline has selected, unless a search is in use. */
  async follow() {
    const turn = ++this.followTurn;
    this.scroller.ariaBusy = "true";
    const picked = await this.selection();
    if (turn !== this.followTurn) return;
    this.picked = picked;
    this.scroller.ariaBusy = "false";
    if (!picked) {
      this.scroller.querySelector(".chosen")?.classList.remove("chosen");
    } else if (this.rows.some((row) => this.isPicked(row)) || this.search.value.trim()) {
      this.draw();
    } else {
      this.table = picked.table;
      this.tableChoice.selectedIndex = this.tables.indexOf(picked.table);
      this.listAround(picked.number);
    }
  }

  /** @param {number} number */
  listAround(number) {
    this.list(Math.max(0, Math.floor(number - PAGE_ROWS / 2)), 1, number);
  }

  /** Lists a page of the rows that match, from one on or back from it. @param {number} start @param {number} direction @param {number} [centre] */
  async list(start, direction, centre) {
    const turn = ++this.turn;
    const { table } = this;
    const [matches, searched, isSearch] = [matcherOf(this.search.value.replace(CELL, "$1 $2")), searchedIn(table, this.search.value), Boolean(this.search.value.trim())];
    /** @type {Row[]} */
    const found = [];
    let [isLacking, breathAt] = [false, performance.now()];
    this.element.ariaBusy = "true";
    for (let index = table.tileIndexOf(start); found.length <= PAGE_ROWS && table.data.rowTiles[index]; index += direction) {
      const rows = await table.rowsOfTile(index);
      if (performance.now() - breathAt > BREATH_MS && turn === this.turn) {
        this.status.textContent = `Searching, at row ${figure(table.data.rowTiles[index][1])} of ${figure(table.data.count)}…`;
        await new Promise((resolve) => { setTimeout(resolve); });
        breathAt = performance.now();
      }
      if (turn !== this.turn) return;
      isLacking ||= !rows;
      for (const row of direction > 0 ? rows ?? [] : rows?.reverse() ?? []) {
        if (found.length > PAGE_ROWS || (row.number - start) * direction < 0) continue;
        if (!isSearch || matches(searched.map((column) => (column.form ? `${row.cell(column)} ${inWords(column, row.cell(column))}` : row.cell(column))).join("\n"))) found.push(row);
      }
    }
    const hasMore = found.length > PAGE_ROWS;
    this.rows = found.slice(0, PAGE_ROWS).sort((a, b) => a.number - b.number);
    this.earlier.disabled = direction > 0 ? start === 0 : !hasMore;
    this.later.disabled = direction > 0 && !hasMore;
    const [first, last] = [this.rows[0], this.rows.at(-1)].map((row) => figure((row?.number ?? 0) + 1));
    const range = `${first === last ? `row ${first}` : `rows ${first} to ${last}`} of ${figure(table.data.count)}`;
    const isAll = this.earlier.disabled && this.later.disabled;
    const listed = !isSearch ? `This page has ${range}.` : isAll ? `${figure(this.rows.length)} found, in ${range}.`
      : `This page has ${figure(this.rows.length)} of the matches, in ${range}. Earlier and Later show the others.`;
    this.status.textContent = [table.data.description, isLacking ? "Some or all rows are in tiles that are not at hand." : "",
      this.rows.length ? listed : isLacking ? "" : "No row matches."].filter(Boolean).join(" ");
    this.draw(centre);
    this.element.ariaBusy = "false";
  }

  /** @param {number} [centre] the number of the row to scroll to */
  draw(centre) {
    const { table, scroller } = this;
    const rows = this.rows.map((row) => row.cells());
    const picked = this.rows.findIndex((row) => this.isPicked(row));
    scroller.dataset.table = table.name;
    const hadFocus = scroller.contains(document.activeElement);
    fill(scroller, rows.length > 0 && (this.isConversation ? conversationOf(table, this.rows, picked, (index) => this.timeline?.pickAndPan(this.rows[index]))
      : tableOf({ columns: table.columns, shown: shownOf(table, rows), rows, picked, onPick: this.timeline && ((index) => this.timeline?.reveal(this.rows[index])) })));
    const place = scroller.querySelector("tbody")?.rows[this.rows.findIndex((row) => row.number === centre)] ?? scroller.querySelector(".chosen");
    scroller.scrollTop = place instanceof HTMLElement ? place.offsetTop - scroller.clientHeight / 2 : 0;
    if (hadFocus && place instanceof HTMLElement) place.focus({ preventScroll: true });
  }
}
