// The message boxes of the channel and the thread.

import { send } from "./connection.js";
import { editor, focusAtEnd } from "./editor.js";
import { shortcuts, showMenu } from "./menu.js";

// `screen()` is what the person sees now, and `thread()` where a message goes.
export function composer(form, screen, thread) {
  const box = editor(form.querySelector(".editor"), screen);
  const unsent = new Map();
  let place;

  form.onsubmit = async (event) => {
    event.preventDefault();
    const draft = box.read();
    if (!box.textContent.trim()) return;
    box.write(null);
    const isSent = await send({ type: "message", rich_text: draft, thread_ts: thread() });
    if (!isSent && !box.textContent) box.write(draft);
  };
  box.onkeydown = (event) => {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    form.requestSubmit();
  };
  form.querySelector(".shortcuts").onclick = ({ target }) =>
    showMenu(target, shortcuts(screen(), "global", { type: "shortcut" }));

  return {
    // An unsent draft stays with its writer and its thread.
    moveTo(user) {
      const next = `${user} ${thread()}`;
      if (next === place) return;
      unsent.set(place, box.read());
      box.write(unsent.get((place = next)));
    },

    // In front of what is typed, and in place of any command that is there.
    begin(command) {
      const draft = box.read();
      const first = draft.elements[0]?.elements[0];
      if (first?.type === "text") first.text = first.text.replace(/^\/\w+\s*/, "");
      box.write(draft);
      (box.querySelector(":scope > p:first-child") ?? box).prepend(`${command} `);
      box.dispatchEvent(new InputEvent("input"));
      focusAtEnd(box);
    },
  };
}
