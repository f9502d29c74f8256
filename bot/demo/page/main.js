// The workspace around the messages: tabs, message boxes, suggestions and the rater switch.

import { composer } from "./composer.js";
import { connect, send } from "./connection.js";
import { $, el, sync } from "./dom.js";
import { drawMessage } from "./messages.js";
import { drawViews } from "./views.js";

let screen, threadTs;

const boxes = {
  channel: composer($("#channel form"), () => screen, () => null),
  thread: composer($("#thread form"), () => screen, () => threadTs),
};

const isReply = (message) => message.thread_ts && message.thread_ts !== message.ts;
const inChannel = () => screen.messages.filter((message) => message.channel === screen.channel);

function draw(next = screen) {
  if (!screen) drawOnce(next);
  screen = next;
  const messages = inChannel();
  threadTs ??= screen.thread;
  for (const box of Object.values(boxes)) box.moveTo(screen.user);
  const replies = Map.groupBy(messages.filter((m) => isReply(m) && !m.private), (m) => m.thread_ts);
  const withReplies = (m) => (m.private ? m : { ...m, replies: replies.get(m.ts)?.length ?? 0 });
  const direct = screen.messages.filter((message) => message.channel !== screen.channel);
  drawList("#channel", messages.filter((message) => !isReply(message)).map(withReplies));
  drawList("#thread", messages.filter((message) => [message.ts, message.thread_ts].includes(threadTs)));
  drawList("#direct", direct);
  $("button[data-tab=direct]").textContent = direct.length ? `Messages (${direct.length})` : "Messages";
  drawViews(screen);
}

function drawList(pane, messages) {
  const list = $(`${pane} .messages`);
  const wasAtEnd = list.scrollTop + list.clientHeight >= list.scrollHeight - 40;
  const known = new Set([...list.children].map((node) => node.ts));
  sync(list, messages, (message) => drawMessage(message, screen, openThread));
  const last = messages.at(-1);
  if (!last || known.has(last.ts)) return;
  if (pane === "#thread" && !known.has(threadTs)) list.scrollTop = 0;
  // Someone reading a thread keeps their place, and is told of a private answer at its end.
  else if (pane === "#thread" && last.private && !wasAtEnd) offer(list.lastChild, last.text);
  else list.lastChild.scrollIntoView({ block: "nearest" });
}

function offer(answer, words) {
  const onclick = () => (answer.scrollIntoView({ block: "nearest" }), ($("#below").hidden = true));
  Object.assign($("#below"), { textContent: `↓ ${words}`, hidden: false, onclick });
}

function drawOnce({ raters, commands }) {
  $("#rater").append(...Object.entries(raters).map(([id, name]) => new Option(name, id)));
  $("#commands").append(...commands.map(({ command, description }) => el("button", {
    type: "button",
    title: description,
    onclick: () => boxes.channel.begin(command),
  }, command)));
}

function openTab(tab) {
  document.body.dataset.tab = tab;
  for (const button of document.querySelectorAll("button[data-tab]")) {
    button.ariaCurrent = button.dataset.tab === tab ? "page" : null;
  }
  if (tab === "home") send({ type: "app_home_opened" });
}

function openThread(ts) {
  threadTs = ts;
  $("#below").hidden = true;
  openTab("thread");
  draw();
}

$("nav").onclick = ({ target: { dataset: { tab, say, shortcut } } }) => {
  if (tab) openTab(tab);
  if (shortcut) send({ type: "message_action", message_ts: threadTs, callback_id: shortcut });
  if (say) {
    openTab("channel");
    send({ type: "message", text: say.replace("LINK", inChannel().find((m) => m.ts === threadTs).link) });
  }
};

// The bot's links name this workspace, which has no address of its own to visit.
document.onclick = (event) => {
  const link = event.target.closest("a[href*='.invalid/archives/']");
  if (!link) return;
  event.preventDefault();
  const message = inChannel().find((each) => each.link === link.href);
  if (!message) return;
  openThread(message.thread_ts ?? message.ts);
  [...$("#thread .messages").children].find((node) => node.ts === message.ts).scrollIntoView();
};

const paste = $("#paste");
$("#open-paste").onclick = () => paste.showModal();
paste.querySelector(".close").onclick = () => paste.close();
paste.querySelector(".submit").onclick = async () => {
  const box = paste.querySelector("textarea");
  const answer = await send({ type: "paste", text: box.value }, paste.querySelector("[role=alert]"));
  if (!answer) return;
  box.value = "";
  paste.close();
  openThread(answer.thread_ts);
};

$("#problem button").onclick = () => ($("#problem p").textContent = "");

$("#rater").onchange = (event) => {
  $("#below").hidden = true;
  connect(event.target.value, draw);
  openTab(document.body.dataset.tab);
};
connect("URATERA", draw);
openTab("channel");
