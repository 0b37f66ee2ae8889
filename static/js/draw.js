// Applies a readout's regions to the elements that carry their tags.
const elements = new WeakMap();
const drawn = new WeakMap();

function tagged(root) {
  if (!elements.has(root)) {
    elements.set(root, new Map([...root.querySelectorAll("[data-tag]")].map((node) => [node.dataset.tag, node])));
  }
  return elements.get(root);
}

// Changes nodes in place, so that a button keeps its focus, a click that has begun on it still lands, and nothing is restyled.
// An option is replaced, since one that the reader has chosen no longer follows its attributes.
function morph(parent, model) {
  const wanted = [...model.childNodes];
  while (parent.childNodes.length > wanted.length) parent.lastChild.remove();
  wanted.forEach((fresh, index) => {
    const node = parent.childNodes[index];
    if (!node) parent.append(fresh);
    else if (node.isEqualNode(fresh)) return;
    else if (node.nodeName !== fresh.nodeName || node.nodeName === "OPTION") node.replaceWith(fresh);
    else if (!fresh.attributes) node.data = fresh.data;
    else {
      for (const name of node.getAttributeNames()) if (!fresh.hasAttribute(name)) node.removeAttribute(name);
      for (const { name, value } of fresh.attributes) if (node.getAttribute(name) !== value) node.setAttribute(name, value);
      morph(node, fresh);
    }
  });
}

function drawProperty(element, name, value) {
  if (name === "html") morph(element, Object.assign(document.createElement("template"), { innerHTML: value }).content);
  else if (name === "text") morph(element, { childNodes: value ? [new Text(value)] : [] });
  else if (typeof value === "boolean") element.toggleAttribute(name, value);
  else element.setAttribute(name, value);
}

// Makes the next readout draw a region even if it says the same again.
export function forget(root, tag) {
  if (tagged(root).has(tag)) drawn.delete(tagged(root).get(tag));
}

export function drawRegions(root, regions, waitingEdits) {
  const byTag = tagged(root);
  for (const [tag, properties] of Object.entries(regions)) {
    const element = byTag.get(tag);
    if (!element) continue;
    const before = drawn.get(element) ?? {};
    const { html, ...others } = properties; // a list's options come before its value
    for (const [name, value] of Object.entries(html === undefined ? others : { html, ...others })) {
      if (name === "value" || name === "checked") {
        // What the reader is still typing or dragging is newer than this answer.
        const newer = "typing" in element.dataset || waitingEdits.has(element.dataset.edit);
        if (!newer && element[name] !== value) element[name] = value;
      } else if (before[name] !== value) drawProperty(element, name, value);
    }
    drawn.set(element, Object.assign(before, properties));
  }
}
