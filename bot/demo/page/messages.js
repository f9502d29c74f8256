// One message, with its menu of shortcuts.

import { drawBlock, valuesIn } from "./blocks.js";
import { send } from "./connection.js";
import { el } from "./dom.js";
import { shortcuts, showMenu } from "./menu.js";
import { emoji, mrkdwn } from "./mrkdwn.js";

export function drawMessage(message, screen, openThread) {
  const name = message.username ?? screen.names[message.user] ?? "tonecheck";
  const host = {
    ...screen,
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
    ?? el("p", {}, mrkdwn(message.text, screen));
  const files = (message.files ?? []).map(({ id, name }) => [
    name.endsWith(".png") && el("img", { src: `/files/${id}`, alt: name }),
    el("a", { className: "file", href: `/files/${id}`, download: name }, `⬇ ${name}`),
  ]);
  const reactions = message.reactions && el("p", { className: "reactions" },
    message.reactions.map(({ name, count }) => el("span", {}, `${emoji(name, screen)} ${count}`)));
  const threadButton = "replies" in message && el("button", {
    className: "replies",
    onclick: () => openThread(message.ts),
  }, message.replies ? `${message.replies} ${message.replies === 1 ? "reply" : "replies"}` : "Reply in thread");
  return el("article", { className: message.private ? "private" : "", ts: message.ts },
    byline, menuButton, el("div", { className: "blocks" }, body, files, reactions), threadButton);
}

function openMenu(button, message, screen) {
  showMenu(button, [
    ...shortcuts(screen, "message", { type: "message_action", message_ts: message.ts }),
    ["Copy link", () => navigator.clipboard.writeText(message.link)],
  ]);
}
