// The line to the stand-in: screens come down it, and what the person does goes up.

import { $ } from "./dom.js";

let user, socket;

export function connect(rater, onScreen) {
  if (socket) {
    socket.onclose = socket.onmessage = null;
    socket.close();
  }
  user = rater;
  socket = new WebSocket(`ws://${location.host}/screen/${user}`);
  socket.onmessage = (event) => onScreen(JSON.parse(event.data));
  socket.onclose = () => ($("#problem p").textContent = "The demo has stopped. Start it again and reload.");
}

// Resolves to the stand-in's answer, or to null with the reason shown in `alert`.
export async function send(deed, alert = $("#problem p")) {
  const headers = { "Content-Type": "application/json" };
  // The time of the click itself, so that a double click is one however long it takes to arrive.
  const action = deed.action && { ...deed.action, action_ts: (Date.now() / 1000).toFixed(6) };
  const response = await fetch("/do", { method: "POST", headers, body: JSON.stringify({ ...deed, action, user }) });
  const answer = response.ok ? await response.json() : { problem: "That did not work." };
  alert.textContent = answer.problem ?? "";
  return answer.problem ? null : answer;
}
