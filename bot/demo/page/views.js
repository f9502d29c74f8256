// The bot's dialog and its Home tab.

import { drawBlock, valuesIn } from "./blocks.js";
import { send } from "./connection.js";
import { $, sync } from "./dom.js";

const dialog = $("#view");
let closedId;

dialog.oncancel = dialog.querySelector(".close").onclick = () => {
  closedId = dialog.querySelector(".blocks").view.id; // a redraw may already be on its way
  dialog.close();
  send({ type: "view_closed" });
};
dialog.querySelector(".submit").onclick = () => send({ type: "view_submission", values: valuesIn(dialog) });

export function drawViews({ dialog: view, home, names }) {
  fill($("#home .blocks"), home, names);
  if (!view || view.id === closedId) return dialog.close();
  $("#view-title").textContent = view.title.text;
  dialog.querySelector(".close").textContent = view.close.text;
  Object.assign(dialog.querySelector(".submit"), { textContent: view.submit?.text, hidden: !view.submit });
  const body = dialog.querySelector(".blocks");
  const hadControls = dialog.open && body.querySelector("button, textarea");
  const added = fill(body, view, names);
  if (!dialog.open) dialog.showModal();
  if (!hadControls) body.querySelector("button, textarea")?.focus({ preventScroll: true });
  if (added.includes(body.firstChild)) body.scrollTop = 0;
}

function fill(body, view, names) {
  if (body.view?.id !== view?.id) body.replaceChildren();
  body.view = view;
  const act = (action) => send({ type: "block_actions", surface: body.view, action, values: valuesIn(body) });
  return sync(body, view?.blocks ?? [], (block) => drawBlock(block, { names, act }));
}
