// What is shown stands in the fragment of the URL, so that Back and a link restore it.
//
//     #axis=time&view=4800000000:5100000000&filter=conv&row=spans:1207&stretch=…&show=…&hide=…&run=1

/** A gesture, such as a zoom by the wheel, becomes one step of the history once it has rested this long. */
const REST_MS = 300;

/** @typedef {Record<string, string | string[] | undefined>} Changes */

export class Address extends EventTarget {
  constructor() {
    super();
    this.fields = new URLSearchParams(location.hash.slice(1));
    this.timer = 0;
    addEventListener("popstate", () => {
      clearTimeout(this.timer);
      this.timer = 0;
      this.fields = new URLSearchParams(location.hash.slice(1));
      this.dispatchEvent(new Event("change"));
    });
  }

  /** @param {string} name */
  get(name) {
    return this.fields.get(name) ?? "";
  }

  /** Gives a field that is a request and no part of the view, and so removes it. @param {string} name */
  take(name) {
    const value = this.get(name);
    this.fields.delete(name);
    return value;
  }

  /** @param {string} name */
  getAll(name) {
    return this.fields.getAll(name);
  }

  /** Two numbers, of which the first is the smaller. @param {string} name @returns {[number, number] | undefined} */
  getPair(name) {
    const [from, to] = this.get(name).split(":").map(Number);
    return from < to && to - from < 2 ** 63 && Math.abs(from) < 2 ** 63 ? [from, to] : undefined;
  }

  /** @param {Changes} changes */
  set(changes, isGesture = false) {
    if (this.timer && !isGesture) this.record();
    for (const [name, value] of Object.entries(changes)) {
      this.fields.delete(name);
      for (const each of [value ?? []].flat()) if (each) this.fields.append(name, each);
    }
    clearTimeout(this.timer);
    if (isGesture) this.timer = setTimeout(() => this.record(), REST_MS);
    else this.record();
    this.dispatchEvent(new Event("change"));
  }

  record() {
    this.timer = 0;
    this.fields.sort();
    const fragment = String(this.fields).replaceAll("%3A", ":");
    if (fragment !== location.hash.slice(1)) history.pushState(null, "", `#${fragment}`);
  }

  /**
   * Calls `react` now, and whenever one of these fields has changed.
   * @param {string[]} names @param {() => void} react @param {AbortSignal} [signal] ends that
   */
  watch(names, react, signal) {
    let seen = "";
    const check = () => {
      const now = JSON.stringify(names.map((name) => this.getAll(name)));
      if (now === seen || signal?.aborted) return;
      seen = now;
      react();
    };
    this.addEventListener("change", check, { signal });
    check();
  }
}
