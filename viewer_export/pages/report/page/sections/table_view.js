// Rows of cells as an HTML table.
import { isQuantity } from "../data/table.js";
import { button, make, rove, titled } from "../dom.js";
import { columnTexts, distinguish, inWords, titleOf, withUnit } from "../format.js";

const NAME_ROOM = 36;

/**
 * @typedef {object} TableOptions
 * @property {Column[]} columns of which each row has a cell
 * @property {Column[]} shown
 * @property {string[][]} rows
 * @property {{column: Column | undefined, isRising: boolean, onSort: (column: Column) => void}} [order]
 * @property {(index: number, column?: Column) => void} [onPick]
 * @property {number} [picked]
 */

/** @param {Column} column @param {TableOptions["order"]} order */
function headCell(column, order) {
  const cell = make("th", isQuantity(column) ? "number" : "", order ? button(titleOf(column), () => order.onSort(column)) : titleOf(column));
  if (order?.column === column) cell.ariaSort = order.isRising ? "ascending" : "descending";
  return titled(cell, [column.description, column.unit && `Unit: ${column.unit}`].filter(Boolean).join("\n"));
}

/** @param {TableOptions} options */
export function tableOf({ columns, shown, rows, order, onPick, picked }) {
  // In a table with a row for each quantity, the last key is the name of a column, and another column has its unit.
  const unit = columns.findIndex((column) => column.name === "unit");
  const quantity = unit >= 0 && columns.filter((column) => column.isKey && column.form === "keywords").at(-1);
  const texts = shown.map((column) => {
    const own = rows.map((row) => row[columns.indexOf(column)]);
    const cells = column === quantity ? own.map((name, index) => withUnit(inWords(column, name), rows[index][unit])) : columnTexts(column, own);
    return column.type === "text" && column.isKey ? distinguish(cells, NAME_ROOM) : cells;
  });
  const elements = rows.map((row, index) => {
    const element = make("tr", index === picked ? "chosen" : "", ...shown.map((column, place) => {
      const kind = isQuantity(column) ? "number" : column.type === "text" && column.isKey ? "name" : "";
      const cell = titled(make("td", kind, texts[place][index]), row[columns.indexOf(column)]);
      cell.addEventListener("click", () => onPick?.(index, column));
      return cell;
    }));
    element.addEventListener("keydown", (event) => event.key === "Enter" && onPick?.(index));
    return element;
  });
  if (onPick) rove(elements);
  return make("table", "", make("thead", "", make("tr", "", ...shown.map((column) => headCell(column, order)))), make("tbody", "", ...elements));
}
