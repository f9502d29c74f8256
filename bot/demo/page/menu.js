// The pop-up menu of a message, or of a message box.

import { send } from "./connection.js";
import { $, el } from "./dom.js";

// The manifest's shortcuts of one type, as entries that each send `deed`.
export function shortcuts(screen, type, deed) {
  return screen.shortcuts
    .filter((shortcut) => shortcut.type === type)
    .map(({ name, callback_id }) => [name, () => send({ ...deed, callback_id })]);
}

export function showMenu(button, entries) {
  const menu = $("#menu");
  menu.replaceChildren(...entries.map(([label, act]) =>
    el("button", { onclick: () => (menu.hidePopover(), act()) }, label)));
  button.focus();
  menu.showPopover();
  const { right, bottom } = button.getBoundingClientRect();
  menu.style.left = `${Math.max(right - menu.offsetWidth, 0)}px`;
  menu.style.top = `${Math.min(bottom, innerHeight - menu.offsetHeight)}px`;
  menu.firstChild.focus();
}
