// Slack's text format, as nodes. `known` gives the names of people and channels, and emoji.

import { el } from "./dom.js";

const TOKEN = /<([^<>]+)>|`([^`\n]+)`|(?<!\w)\*([^*\n]+)\*(?!\w)|(?<!\w)_([^_\n]+)_(?!\w)|:([\w+-]+):/g;
const unescaped = (text) => text.replaceAll("&lt;", "<").replaceAll("&gt;", ">").replaceAll("&amp;", "&");

export const mention = (name) => el("span", { className: "mention" }, name);
export const emoji = (name, known) => name.split("::").map((part) => known.emoji[part] ?? `:${part}:`).join("");
export const localTime = (seconds) =>
  new Date(seconds * 1000).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });

export function link(address, label = address) {
  if (!/^https?:\/\//.test(address)) return el("span", {}, label);
  return el("a", { href: address, target: "_blank", rel: "noopener noreferrer" }, label);
}

export function mrkdwn(text, known) {
  const nodes = [];
  let end = 0;
  for (const match of text.matchAll(TOKEN)) {
    const [whole, angled, code, bold, italic, name] = match;
    nodes.push(unescaped(text.slice(end, match.index)));
    if (angled) nodes.push(reference(angled, known));
    else if (code) nodes.push(el("code", {}, unescaped(code)));
    else if (name) nodes.push(emoji(name, known));
    else nodes.push(el(bold ? "strong" : "em", {}, mrkdwn(bold ?? italic, known)));
    end = match.index + whole.length;
  }
  return [...nodes, unescaped(text.slice(end))];
}

function reference(angled, known) {
  const [target, label] = unescaped(angled).split("|");
  if (target.startsWith("!date^")) return localTime(target.split("^")[1]);
  if (!/^[@#]/.test(target)) return link(target, label);
  const [kind, id] = [target[0] === "@" ? "user" : "channel", target.slice(1)];
  const node = mention(target[0] + (known.names[id] ?? "someone"));
  node.dataset.run = JSON.stringify({ type: kind, [`${kind}_id`]: id });
  return node;
}
