// Building the page. Strings only ever become text nodes, so nothing from a document is markup.

const SVG = "http://www.w3.org/2000/svg";

/** h("a.button.small", {href, onclick}, "text", node, [more]). Nullish, false and "" are left out. */
export function h(selector, ...contents) {
  const [tag, ...classes] = selector.split(".");
  const node = ["svg", "rect"].includes(tag)
    ? document.createElementNS(SVG, tag)
    : document.createElement(tag);
  if (contents[0]?.constructor === Object) setAttributes(node, contents.shift());
  if (classes.length) node.classList.add(...classes);
  return fill(node, contents);
}

export function fill(node, ...contents) {
  node.replaceChildren(...contents.flat(Infinity).filter((each) => each || each === 0));
  return node;
}

function setAttributes(node, attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value == null || value === false) continue;
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else node.setAttribute(name, value === true && !name.startsWith("aria-") ? "" : value);
  }
}

/** Single-key shortcuts, which stay out of the way of typing and of the browser's own. */
export function onKeys(target, actions) {
  const listen = (event) => {
    const typing = event.target.closest?.("input, textarea, select, dialog");
    const modified = event.ctrlKey || event.metaKey || event.altKey;
    if (typing || modified || event.defaultPrevented || !Object.hasOwn(actions, event.key)) return;
    event.preventDefault();
    actions[event.key](event);
  };
  target.addEventListener("keydown", listen);
}
