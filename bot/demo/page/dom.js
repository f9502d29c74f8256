// Building the page from nodes, never from HTML, so that text stays text.

export const $ = (selector) => document.querySelector(selector);

export const CONTROLS = "button, .editor, input[type=text], input:checked";

export function el(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children.flat(Infinity).filter(Boolean));
  return node;
}

// Redraws only the items that changed, and keeps the keyboard's place. Returns the new nodes.
export function sync(parent, items, draw, identify = JSON.stringify) {
  const focused = parent.contains(document.activeElement) && document.activeElement;
  const old = [...parent.children];
  const unchanged = Map.groupBy(old, (node) => node.drawnFrom);
  const nodes = items.map((item) => {
    const drawnFrom = identify(item);
    return unchanged.get(drawnFrom)?.shift() ?? Object.assign(draw(item), { drawnFrom });
  });
  const kept = new Set(nodes);
  for (const node of old) if (!kept.has(node)) node.remove();
  nodes.forEach((node, i) => {
    if (parent.children[i] !== node) parent.insertBefore(node, parent.children[i] ?? null);
  });
  const added = nodes.filter((node) => !old.includes(node));
  if (focused && !focused.isConnected) {
    const controls = added.flatMap((node) => [...node.querySelectorAll(CONTROLS)]);
    (controls.find((control) => control.control === focused.control) ?? controls[0])?.focus({ preventScroll: true });
  }
  return added;
}
