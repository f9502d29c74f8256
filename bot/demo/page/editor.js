// A box to type in. As in Slack, @Name becomes a mention, which survives copying and pasting.

import { drawRich, drawRun, readRich } from "./rich-text.js";

const FINISHED = /(?<!\w)@(?<name>\w+)|`(?<code>[^`\n]+)`|(?<url>https?:\/\/[^\s<>|]*[^\s<>|.,;:!?)])/g;

// `known` gives people's names and emoji. The box gains `read()` and `write(richText)`.
export function editor(box, known) {
  Object.assign(box, { contentEditable: true, role: "textbox", ariaMultiLine: true });
  box.classList.add("editor");

  const tidy = () => {
    for (const piece of box.querySelectorAll("[data-run]")) piece.contentEditable = false;
    box.classList.toggle("empty", !box.textContent);
  };
  const settle = (isStillTyping) => (recognise(box, known(), isStillTyping), tidy());
  box.oninput = (event) => event.isComposing || settle(true);
  box.read = () => (settle(false), readRich(box));
  box.write = (richText) => {
    box.replaceChildren(...(richText ? inline(richText, known()) : []));
    tidy();
  };
  box.onpaste = (event) => {
    event.preventDefault();
    const range = getSelection().getRangeAt(0);
    const pasted = new DocumentFragment();
    pasted.append(...fromClipboard(event.clipboardData, known()));
    range.deleteContents();
    range.insertNode(pasted);
    range.collapse(false);
    settle(true);
  };
  return box;
}

export function focusAtEnd(box) {
  box.focus({ preventScroll: true });
  if (box.isContentEditable) getSelection().collapse(box, box.childNodes.length);
}

// HTML from the clipboard is parsed apart from the page and drawn afresh, never inserted.
function fromClipboard(clipboard, known) {
  const unstyled = clipboard.getData("text/html").replaceAll(/(<[^<>]*?) style="[^"]*"/g, "$1");
  const copied = new DOMParser().parseFromString(unstyled, "text/html");
  return copied.querySelector("[data-run], code, strong, em, s")
    ? inline(readRich(copied.body), known)
    : [clipboard.getData("text/plain")];
}

function inline(richText, known) {
  const parts = drawRich(richText, known);
  return parts.length === 1 && parts[0].nodeName === "P" ? [...parts[0].childNodes] : parts;
}

function recognise(box, known, isStillTyping) {
  box.normalize();
  const walker = document.createTreeWalker(box, NodeFilter.SHOW_TEXT);
  const texts = [];
  while (walker.nextNode()) texts.push(walker.currentNode);
  for (const text of texts.filter((each) => !each.parentElement.closest("[data-run], code, pre"))) {
    for (const match of [...text.data.matchAll(FINISHED)].reverse()) {
      const end = match.index + match[0].length;
      const run = meaning(match.groups, known);
      const isOver = (match.groups.url ? /\s/ : /./s).test(text.data.slice(end));
      if (!run || (isStillTyping && !isOver)) continue;
      text.splitText(end); // the caret moves with the text after the match
      text.splitText(match.index).replaceWith(drawRun(run, known));
    }
  }
}

function meaning({ name, code, url }, { names }) {
  if (code) return { type: "text", text: code, style: { code: true } };
  if (url) return { type: "link", url };
  const user_id = Object.keys(names).find((id) => id[0] === "U" && names[id].toLowerCase() === name.toLowerCase());
  return user_id && { type: "user", user_id };
}
