// Elements are only ever given text nodes, so nothing from a log can become markup.

/** @typedef {Node | string | null | false | undefined} Child */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag @param {string} className @param {Child[]} children
 */
export function make(tag, className = "", ...children) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  return fill(element, ...children);
}

/** @template {Element} Parent @param {Parent} element @param {Child[]} children that replace its own */
export function fill(element, ...children) {
  element.replaceChildren(.../** @type {(Node | string)[]} */ (children.filter(Boolean)));
  return element;
}

/** @template {HTMLElement} Any @param {Any} element @param {string | undefined} title */
export function titled(element, title) {
  if (title) element.title = title;
  return element;
}

/** @param {Child} content @param {() => void} onClick @param {string} [label] if the content does not say it */
export function button(content, onClick, label) {
  const element = titled(make("button", "", content), label);
  if (label) element.ariaLabel = label;
  element.addEventListener("click", onClick);
  return element;
}

/** A button that looks like a link. @param {Child} content @param {() => void} onClick */
export function linkButton(content, onClick) {
  return Object.assign(button(content, onClick), { className: "link" });
}

/** Buttons of which one is pressed. @param {string[]} texts @param {(index: number) => void} onChoice */
export function choice(texts, onChoice) {
  const buttons = texts.map((text, index) => button(text, () => onChoice(index)));
  const press = (/** @type {number} */ index) => buttons.forEach((each, place) => { each.ariaPressed = String(place === index); });
  return { element: make("span", "choice", ...buttons), press };
}

/** @param {string} label @param {(text: string) => void} onInput */
export function searchBox(label, onInput) {
  const input = Object.assign(make("input"), { type: "search", placeholder: label, ariaLabel: label });
  input.addEventListener("input", () => onInput(input.value));
  return input;
}

/** @param {string} title @param {Child[]} tools */
export function toolbar(title, ...tools) {
  return make("div", "tools", make("h2", "", title), ...tools);
}

/** @param {string} colour @param {string} dot that a plot draws for it */
export function swatch(colour, dot = "■") {
  const element = make("i", "swatch");
  element.dataset.dot = dot;
  element.style.color = colour;
  return element;
}

/** Makes the items one stop of the Tab key, within which the arrow keys move. @param {HTMLElement[]} items */
export function rove(items) {
  /** @type {Record<string, number>} */
  const steps = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1, Home: -Infinity, End: Infinity };
  items.forEach((item, index) => {
    item.tabIndex = index ? -1 : 0;
    item.addEventListener("keydown", (event) => {
      if (!Object.hasOwn(steps, event.key) || event.altKey) return;
      event.preventDefault();
      const next = items[Math.max(0, Math.min(items.length - 1, index + steps[event.key]))];
      item.tabIndex = -1;
      next.tabIndex = 0;
      next.focus();
    });
  });
}

/** @param {string} name of a CSS variable */
export function themeColour(name) {
  return getComputedStyle(document.documentElement).getPropertyValue(`--${name}`);
}

/** Clears a canvas, and returns a pen that counts CSS pixels. @param {HTMLCanvasElement} canvas @param {number} width @param {number} height */
export function penOf(canvas, width, height) {
  const [across, down] = [Math.round(width * devicePixelRatio), Math.round(height * devicePixelRatio)];
  if (canvas.width !== across || canvas.height !== down) Object.assign(canvas, { width: across, height: down });
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  pen.clearRect(0, 0, width, height);
  pen.globalAlpha = 1;
  return pen;
}

/** Puts the decimal points of a column under each other, where its figures differ in unit or in decimals. @param {Element[]} holders of one text each */
export function lineUp(holders) {
  const parts = holders.map((holder) => /^(\D*\d[\d,]*)(.*)$/.exec(holder.textContent ?? ""));
  const width = parts.reduce((most, each) => Math.max(most, each?.[2].length ?? 0), 0);
  parts.forEach((each, index) => {
    if (!each) return;
    const fraction = make("span", "fraction", each[2]);
    fraction.style.width = `${width}ch`;
    fill(holders[index], each[1], fraction);
  });
}
