// The JSON that the C code in the folder above writes into the page.
// Times are in nanoseconds, and times of day in microseconds since 1970.

type Axis = "time" | "packets" | "cycles";
type Role = "start" | "end" | "length" | "group" | "lane" | "laneName" | "label" | "status"
  | "counter" | "input" | "endLane" | "endLaneName" | "path" | "phase" | "offset" | "busy";

interface Column {
  name: string;
  title: string;
  type: "uint" | "int" | "real" | "text" | "code" | "bytes" | "seconds" | "utc";
  axis: Axis;
  decimals: number;
  role?: Role;
  unit?: string;
  description?: string;
  plotGroup?: string;
  worse?: "higher" | "lower";
  isKey?: boolean;
  isHeadline?: boolean;
  rollUp?: "sum" | "least" | "greatest" | "mean";
  form?: "keywords" | "namedValues";
}

interface LineData {
  /** -1 for the line that takes all rows whose own line found no room. */
  track: number;
  /** The cells of the table's keyColumns. */
  key: string[];
  /** Its number in the histograms. */
  event?: number;
  /** The readings from which its positions count. */
  packets?: string;
  cycles?: string;
  count: number;
  /** Set if some row's status is not ok. Otherwise, its rows that are not trusted only lack a length. */
  hasFaults?: boolean;
  /** The strips of the trusted and of the other rows, or -1. */
  layers: [number, number][];
}

interface TableData {
  name: string;
  title: string;
  kind: "events" | "spans" | "samples" | "summary";
  count: number;
  description?: string;
  columns: Column[];
  /** The number of each tile of rows, and its first row. */
  rowTiles: [number, number][];
  /** `count` is of the rows that have a position on the axis. */
  pyramids: Partial<Record<Axis, { root: number; height: number; count: number }>>;
  /** The first `eventKeyCount` of these tell events apart. */
  keyColumns: string[];
  eventKeyCount: number;
  lines: LineData[];
  histogramTile?: number;
  /** The least and the greatest time of day that the rows give for the time 0. */
  utcAtZero?: [number, number];
}

interface Problem {
  kind: string; title: string; harmless: boolean; count: number; bytes: number; meaning: string;
  /** The first few. `input` is empty unless the run is merged. */
  places: { input: string; offset: number }[];
}

/** As tile.h describes it. */
type PackedTile = [number, string[], ...string[][]];

interface RunData {
  input: string;
  format: string;
  bytes: number;
  axis: Axis;
  utc?: [number, number];
  /** The first and the last time of its records. A row, such as a second of throughput, may reach further. */
  recorded?: [number, number];
  window?: [number, number];
  indexLink?: string;
  laneNames?: string[];
  problems: Problem[];
  files?: { table: string; count: number; description: string }[];
  tables: TableData[];
  /** Each keyword in the cells, with its words. */
  words: [string, string][];
  /** By number. If that is not all of them, the others are in the folder, if any. */
  tiles: Record<number, PackedTile>;
  isWhole: boolean;
  tileFolder?: string;
  /** Eight hex digits for each tile, which begin the name of its file. */
  tileChecksums?: string;
}

// A comparison is as `compare --json` prints it.

interface SideFigure { value: number; runs: number; min: number; max: number; spread_percent: number | null }
interface Difference {
  measure: string | null;
  title: string | null;
  unit: string | null;
  a: SideFigure | null;
  b: SideFigure | null;
  change_percent: number | null;
  change_db?: number | null;
  noise: "tested" | "none" | "not judged";
  direction: "worse" | "better" | "changed" | "same" | null;
  verdict?: "failed" | "undecided" | "passed" | "not judged";
  reason?: string | null;
  line?: number | null;
  least?: number | null;
  limit_percent?: number | null;
  budget?: number | null;
}
interface Change {
  kind: string;
  kind_title: string;
  name: string;
  title: string;
  only_in: string | null;
  regression: boolean;
  undecided?: boolean;
  judged: Difference;
  rules?: Difference[];
  also?: Difference[];
  explanation?: { text: string; sentence: string } | null;
}
interface Side {
  name: string;
  runs: { input: string; left_out: string | null; damage: Omit<Problem, "harmless" | "places">[] }[];
}
interface Comparison {
  regressions: number;
  noise_judged: boolean;
  sides: Side[];
  /** Before the list was cut to fit the page. */
  changeCount: number;
  changes: Change[];
}

interface ReportData { runs: RunData[]; comparison?: Comparison }

// Each script in the folder of tiles calls this.
declare var diagconvTile: (name: string, packed: PackedTile) => void;
