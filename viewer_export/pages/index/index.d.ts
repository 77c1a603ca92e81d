// The JSON that index_page.c writes into the page. An empty cell is "".

interface BatchTable {
  name: string;
  title: string;
  columns: Column[];
  rows: string[][];
  /** Of its rows in the CSV file, which may be more. */
  count: number;
}

/** A row, by the names of its columns. */
type Cells = Record<string, string>;

/** A column as the page shows it. */
interface Field {
  name: string;
  title: string;
  description?: string;
  isNumber?: boolean;
  /** The column is shown if this holds for any row. Without it, any row with a rank will do. */
  isNeeded?(row: Cells): boolean;
  /** True where it may take the room of all fields after it, as they are empty. */
  takesRest?(row: Cells): boolean;
  show(row: Cells): Node | string;
  /** What it is sorted by. Rows without a value come last, either way. */
  rank(row: Cells): number | string | undefined;
}
