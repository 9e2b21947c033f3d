// Builds elements. Users' texts only ever become text nodes.

/** An element with some properties and children. A child that is missing or empty is left out. */
export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  for (const child of children.flat().filter(Boolean)) {
    made.append(child);
  }
  return made;
}

/** Shows the characters that are invisible, or that would reverse the text after them. */
export function visible(text) {
  const hidden = /(?![\n\t])[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu;
  return text.replace(hidden, (found) => `\\u{${found.codePointAt(0).toString(16)}}`);
}

/** A user's text, which keeps its direction to itself. */
export function isolated(text) {
  return element("bdi", {}, visible(text));
}

/** Gives a menu its options, as pairs of a value and a text. With under two, it is hidden. */
export function fillMenu(menu, options) {
  menu.replaceChildren(...options.map(([value, text]) => new Option(visible(text), value)));
  menu.closest("label").hidden = options.length < 2;
}

/** Moves the menu `other` on if it shows the same system as `changed`. */
export function keepApart(changed, other) {
  if (other.selectedIndex === changed.selectedIndex) {
    other.selectedIndex = Math.min(changed.selectedIndex === 0 ? 1 : 0, other.length - 1);
  }
}

/** A whole number with its thousands set apart. */
export function grouped(count) {
  return count.toLocaleString("en");
}
