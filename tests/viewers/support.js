// Running diagconv, and small logs built field by field.
import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join, resolve } from "node:path";

export const ROOT = resolve(import.meta.url.replace("file://", ""), "../../..");
export const FOLDER = mkdtempSync(join(tmpdir(), "diagconv-viewers-"));
export const HOSTILE = "</script><img src=x onerror=alert(1)>\"a\n#b";
process.on("exit", () => rmSync(FOLDER, { recursive: true }));

export const fixture = (name) => join(ROOT, "fixtures", name);
export const program = (name) => resolve(ROOT, process.env.BUILD ?? "build", "bin", name);

export function run(command, ...words) {
  const result = spawnSync(command, words, { cwd: FOLDER, encoding: "utf8", maxBuffer: 1 << 30 });
  if (result.status !== 0) throw new Error(`${command}: ${result.error ?? result.stderr + result.stdout}`);
  return result;
}

/** Returns the path of one of the files that it writes. */
export function convert(input, file, ...options) {
  const output = mkdtempSync(join(FOLDER, "out-"));
  run(program("diagconv"), "convert", input, "-o", output, ...options);
  return join(output, basename(input), file);
}

export const readJson = (path) => JSON.parse(readFileSync(path, "utf8"));

export function save(name, bytes) {
  writeFileSync(join(FOLDER, name), bytes);
  return join(FOLDER, name);
}

function numbers(widths, ...values) {
  return Buffer.concat(values.map((value, index) => {
    const bytes = Buffer.alloc(8);
    bytes.writeBigUInt64LE(BigInt(value));
    return bytes.subarray(0, widths[index] ?? widths.at(-1));
  }));
}

/** Of one thread. A marker is [event, 1 or 2, position]: that many packets, and as many microseconds. */
export function markerLog(markers, names = {}) {
  let sequence = 0;
  const packet = (kind, entries) => Buffer.concat([
    numbers([2, 2, 8], 44 + entries.reduce((sum, entry) => sum + entry.length, 0), 0x0D1A, 0x0109733F00000000n),
    Buffer.from("PMRK"), numbers([1, 1, 2, 4, 4, 4, 4, 1, 1, 2, 4], 1, kind, entries.length, 7, sequence++, 1e6, 0, 1, 64, 0, 1),
    ...entries]);
  const packets = Object.entries(names).map(([id, name]) =>
    packet(2, [Buffer.concat([numbers([4, 1, 1], id, 1, Buffer.from(name).length), Buffer.from(name)])]));
  for (let first = 0; first < markers.length; first += 1000) {
    packets.push(packet(1, markers.slice(first, first + 1000).map(([event, type, at]) =>
      numbers([4, 4, 8, 8, 8], event, type, at, 0, at))));
  }
  return Buffer.concat(packets);
}

/** Samples of 1 ms with these packets. */
export function sysmonCapture(packets) {
  return Buffer.concat([numbers([4], 0xDEFFCEFF, 105, 0, 0x8068, 3), ...packets.map((count, ms) => Buffer.concat([
    numbers([4, 4, 4, 8, 4, 8, 4], 0xDEAD1000, 0, 1, 19200 * (ms + 1), 19200, 3, 0),
    numbers([4], count, 0, 0, 0, 0, 0, 0, 0, 900000, 0)]))]);
}

/** Spans of 60 events that nest, overlap, touch and have no length, as markers and as [name, start, length]. */
export function tangle() {
  let seed = 1;
  const below = (bound) => (seed = seed * 48271 % 2147483647) % bound;
  const spans = [[1, 0, 3000]];
  for (let event = 2; event < 62; event++) {
    for (let at = below(20); at < 2500; at += below(3)) {
      const length = below(8) ? below(400) : 0;
      spans.push([event, at, length]);
      at += length;
    }
  }
  const markers = spans.flatMap(([event, start, length]) => [[event, 1, start], [event, 2, start + length]]);
  return {
    path: save("tangle.dlf", markerLog(markers.sort((a, b) => a[2] - b[2]))),
    spans: spans.map(([event, start, length]) => `${event} ${start} ${length}`).sort(),
  };
}

export const hostileLog = () => save("hostile.dlf",
  markerLog([[1, 1, 0], [1, 2, 50], [2, 1, 60], [2, 2, 100]], { 1: HOSTILE, 2: Buffer.from([0x61, 0xFF]) }));
