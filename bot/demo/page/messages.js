// One message, with its menu of shortcuts.

import { drawBlock, valuesIn } from "./blocks.js";
import { send } from "./connection.js";
import { $, el } from "./dom.js";
import { mrkdwn } from "./mrkdwn.js";

export function drawMessage(message, screen, openThread) {
  const name = screen.names[message.user] ?? "tonecheck";
  const host = {
    names: screen.names,
    act: (action, control) =>
      send({ type: "block_actions", surface: message, action, values: valuesIn(control.closest("article")) }),
  };
  const byline = el("p", { className: "byline" },
    el("strong", {}, name),
    (message.bot_id || message.private) && el("small", { className: "badge" }, "APP"),
    message.private && el("small", {}, "🔒 Only visible to you"));
  const hasMenu = !message.private && message.channel === screen.channel;
  const menuButton = hasMenu && el("button", {
    className: "more",
    ariaLabel: `Shortcuts for ${name}'s message`,
    onclick: (event) => openMenu(event.target, message, screen),
  }, "⋮");
  const body = message.blocks?.map((block) => drawBlock(block, host))
    ?? el("p", {}, mrkdwn(message.text, screen.names));
  const files = (message.files ?? []).map(({ id, name }) =>
    el("a", { className: "file", href: `/files/${id}`, download: name }, `⬇ ${name}`));
  const threadButton = "replies" in message && el("button", {
    className: "replies",
    onclick: () => openThread(message.ts),
  }, message.replies ? `${message.replies} ${message.replies === 1 ? "reply" : "replies"}` : "Reply in thread");
  return el("article", { className: message.private ? "private" : "", ts: message.ts },
    byline, menuButton, el("div", { className: "blocks" }, body, files), threadButton);
}

function openMenu(button, message, screen) {
  const menu = $("#menu");
  const item = (label, act) => el("button", { onclick: () => (menu.hidePopover(), act()) }, label);
  menu.replaceChildren(
    ...screen.shortcuts.map(({ name, callback_id }) =>
      item(name, () => send({ type: "message_action", message_ts: message.ts, callback_id }))),
    item("Copy link", () => navigator.clipboard.writeText(message.link)),
  );
  button.focus();
  menu.showPopover();
  const { right, bottom } = button.getBoundingClientRect();
  menu.style.left = `${Math.max(right - menu.offsetWidth, 0)}px`;
  menu.style.top = `${Math.min(bottom, innerHeight - menu.offsetHeight)}px`;
  menu.firstChild.focus();
}
