// Words that are selected in the document become the subject, then the value, of the fact to add.
const article = document.querySelector("article");
const panel = document.querySelector("#add");
const fields = panel.querySelector("form").elements;
const sides = ["subject", "object"].map((name) => ({ words: fields[name], span: fields[`${name}_span`] }));
let focused = null;

// The store counts code points, not UTF-16 units.
function offset(node, place) {
  const before = new Range();
  before.setStart(article, 0);
  before.setEnd(node, place);
  return [...before.toString()].length;
}

document.addEventListener("selectionchange", () => {
  const range = getSelection().rangeCount && getSelection().getRangeAt(0);
  if (!range || !article.contains(range.commonAncestorContainer) || !range.toString().trim()) return;
  const words = range.toString().trim();
  const start = offset(range.startContainer, range.startOffset) + range.toString().indexOf(words);
  const end = start + [...words].length;
  // While the mouse is dragged, each selection overlaps the last.
  const overlaps = ({ span }) => span.value && span.value.split("-")[0] <= end && start <= span.value.split("-")[1];
  const side = sides.find(overlaps) ?? focused ?? sides.find((each) => !each.words.value) ?? sides[1];
  [side.words.value, side.span.value, focused, panel.open] = [words, `${start}-${end}`, null, true];
});

// While the form is open, a marked mention is selected by a click.
article.addEventListener("click", (event) => {
  if (!panel.open || !event.target.matches("mark")) return;
  event.preventDefault();
  if (getSelection().isCollapsed || !getSelection().containsNode(event.target, true)) {
    getSelection().selectAllChildren(event.target);
  }
});

for (const side of sides) side.words.addEventListener("focus", () => (focused = side));

fields.swap.addEventListener("click", () => {
  for (const part of ["words", "span"]) {
    [sides[0][part].value, sides[1][part].value] = [sides[1][part].value, sides[0][part].value];
  }
});
