// Slack's rich text as nodes, and nodes as rich text again: what is typed, and what is pasted.

import { el } from "./dom.js";
import { emoji, link, localTime, mention } from "./mrkdwn.js";

const PART_TAGS = { rich_text_section: "P", rich_text_quote: "BLOCKQUOTE", rich_text_preformatted: "PRE" };
const STYLE_TAGS = { bold: "STRONG", italic: "EM", strike: "S", code: "CODE", underline: "U" };
const STYLE_OF = { B: "bold", I: "italic", ...inverted(STYLE_TAGS) };
const PART_OF = { BLOCKQUOTE: "rich_text_quote", PRE: "rich_text_preformatted" };
const ENDS_A_LINE = /^(P|DIV|LI|H\d|TR|BLOCKQUOTE|PRE)$/;

function inverted(object) {
  return Object.fromEntries(Object.entries(object).map(([key, value]) => [value, key]));
}

export function drawRich({ elements: parts }, known) {
  const runs = (part) => part.elements.map((run) => drawRun(run, known));
  return parts.map((part) =>
    part.type === "rich_text_list"
      ? el(part.style === "ordered" ? "ol" : "ul", { start: (part.offset ?? 0) + 1, className: part.border ? "quoted" : "" },
        part.elements.map((item) => el("li", {}, runs(item))))
      : el(PART_TAGS[part.type], {}, runs(part)));
}

// Any element but text is one piece, which carries itself through an edit and the clipboard.
export function drawRun({ style = {}, ...run }, known) {
  const node = (RUNS[run.type] ?? RUNS.other)(run, known);
  if (run.type !== "text") node.dataset.run = JSON.stringify(run);
  return Object.keys(style).reduce((inner, name) => el(STYLE_TAGS[name], {}, inner), node);
}

const RUNS = {
  text: ({ text }) => text,
  user: ({ user_id }, { names }) => mention(`@${names[user_id] ?? "someone"}`),
  channel: ({ channel_id }, { names }) => mention(`#${names[channel_id] ?? "channel"}`),
  usergroup: () => mention("@group"),
  broadcast: ({ range }) => mention(`@${range}`),
  link: ({ url, text }) => link(url, text),
  emoji: ({ name }, known) => el("span", {}, emoji(name, known)),
  date: ({ timestamp }) => el("span", {}, localTime(timestamp)),
  other: ({ type, text }) => mention(text ?? type),
};

export function readRich(root) {
  const parts = [];
  let line, isLineOver;

  function add(run, holder) {
    if (line?.holder !== holder) line = { holder, runs: begin(parts, holder) };
    else if (isLineOver) extend(line.runs, { type: "text", text: "\n" });
    isLineOver = false;
    extend(line.runs, run);
  }

  function walk(node, style, holder) {
    const styled = Object.keys(style).length ? { style } : {};
    const tag = node.nodeName;
    if (node.dataset?.run) return add({ ...JSON.parse(node.dataset.run), ...styled }, holder);
    if (tag === "#text") return node.data && add({ type: "text", text: node.data, ...styled }, holder);
    if (tag === "BR") return add({ type: "text", text: node.nextSibling ? "\n" : "" }, holder);
    if (tag === "STYLE" || tag === "SCRIPT") return;
    isLineOver ||= ENDS_A_LINE.test(tag);
    const inner = tag in STYLE_OF ? { ...style, [STYLE_OF[tag]]: true } : style;
    for (const child of node.childNodes) walk(child, inner, tag in PART_OF || tag === "LI" ? node : holder);
    isLineOver ||= ENDS_A_LINE.test(tag);
  }

  walk(root, {}, root);
  return { type: "rich_text", elements: parts.filter((part) => part.elements.length) };
}

function begin(parts, holder) {
  const part = { type: PART_OF[holder.nodeName] ?? "rich_text_section", elements: [] };
  const list = holder.nodeName === "LI" && holder.parentNode;
  if (list && (!holder.previousElementSibling || parts.at(-1)?.type !== "rich_text_list")) {
    const style = list.nodeName === "OL" ? { style: "ordered", offset: list.start - 1 } : { style: "bullet" };
    parts.push({ type: "rich_text_list", elements: [], ...style, border: Number(list.className === "quoted") });
  }
  (list ? parts.at(-1).elements : parts).push(part);
  return part.elements;
}

function extend(runs, run) {
  const last = runs.at(-1);
  const isAlike = last?.type === "text" && JSON.stringify(last.style) === JSON.stringify(run.style);
  if (run.type === "text" && isAlike) last.text += run.text;
  else if (run.text !== "") runs.push(run);
}
