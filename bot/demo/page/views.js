// The bot's dialog and its Home tab.

import { drawBlock, valuesIn } from "./blocks.js";
import { send } from "./connection.js";
import { $, CONTROLS, sync } from "./dom.js";
import { focusAtEnd } from "./editor.js";

const dialog = $("#view");
let closedId;

dialog.oncancel = dialog.querySelector(".close").onclick = () => {
  closedId = dialog.querySelector(".blocks").view.id; // a redraw may already be on its way
  dialog.close();
  send({ type: "view_closed" });
};
dialog.querySelector(".submit").onclick = () => send({ type: "view_submission", values: valuesIn(dialog) });

export function drawViews({ dialog: view, home, ...known }) {
  fill($("#home .blocks"), home, known);
  if (!view || view.id === closedId) return dialog.close();
  $("#view-title").textContent = view.title.text;
  dialog.querySelector(".close").textContent = view.close.text;
  Object.assign(dialog.querySelector(".submit"), { textContent: view.submit?.text, hidden: !view.submit });
  const body = dialog.querySelector(".blocks");
  const hadControls = dialog.open && body.querySelector(CONTROLS);
  const added = fill(body, view, known);
  if (!dialog.open) dialog.showModal();
  const first = body.querySelector(CONTROLS);
  if (first && !hadControls) focusAtEnd(first);
  if (added.includes(body.firstChild)) body.scrollTop = 0;
}

function fill(body, view, known) {
  if (body.view?.id !== view?.id) body.replaceChildren();
  body.view = view;
  const act = (action) => send({ type: "block_actions", surface: body.view, action, values: valuesIn(body) });
  // As in Slack, an input keeps what was typed for as long as its block_id stays.
  const identify = (block) => (block.type === "input" ? block.block_id : JSON.stringify(block));
  return sync(body, view?.blocks ?? [], (block) => drawBlock(block, { ...known, act }), identify);
}
