// Slack's text format, as nodes.

import { el } from "./dom.js";

const TOKEN = /<([^<>]+)>|`([^`\n]+)`|(?<!\w)\*([^*\n]+)\*(?!\w)|(?<!\w)_([^_\n]+)_(?!\w)/g;
const unescaped = (text) => text.replaceAll("&lt;", "<").replaceAll("&gt;", ">").replaceAll("&amp;", "&");

export function mrkdwn(text, names) {
  const nodes = [];
  let end = 0;
  for (const match of text.matchAll(TOKEN)) {
    const [whole, angled, code, bold, italic] = match;
    nodes.push(unescaped(text.slice(end, match.index)));
    if (angled) nodes.push(reference(angled, names));
    else if (code) nodes.push(el("code", {}, unescaped(code)));
    else nodes.push(el(bold ? "strong" : "em", {}, mrkdwn(bold ?? italic, names)));
    end = match.index + whole.length;
  }
  return [...nodes, unescaped(text.slice(end))];
}

function reference(angled, names) {
  const [target, label] = unescaped(angled).split("|");
  if (target.startsWith("@")) {
    return el("span", { className: "mention" }, `@${names[target.slice(1)] ?? "someone"}`);
  }
  if (target.startsWith("!date^")) {
    const moment = new Date(target.split("^")[1] * 1000);
    return moment.toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  }
  if (!/^https?:\/\//.test(target)) return label ?? target;
  return el("a", { href: target, target: "_blank", rel: "noopener noreferrer" }, label ?? target);
}
