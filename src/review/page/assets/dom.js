// Making elements. Strings become text nodes and are never parsed, so a name or a comment cannot become markup.

/** @typedef {Node | string | false | undefined} Child An empty child is left out. */
/** @typedef {Record<string, string | number | boolean>} Attributes */

/**
 * @template {Element} T
 * @param {T} element
 * @param {Child[]} children They replace the element's own.
 */
export function fill(element, children) {
  element.replaceChildren(...children.filter((child) => child !== false && child !== undefined));
  return element;
}

/** @param {string} tag @param {string} classes @param {Child[]} children */
export function html(tag, classes, ...children) {
  return fill(Object.assign(document.createElement(tag), { className: classes }), children);
}

/** @param {string} tag @param {Attributes} attributes @param {Child[]} children */
export function svg(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  return fill(element, children);
}

/** @param {string} classes @param {() => void} action @param {Child[]} children */
export function button(classes, action, ...children) {
  return Object.assign(html("button", classes, ...children), { onclick: action });
}

/** @param {string} id */
export function part(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}
