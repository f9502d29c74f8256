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
  socket.onclose = () => ($("#problem").textContent = "The demo has stopped. Start it again and reload.");
}

// Resolves to the stand-in's answer, or to null with the reason shown in `alert`.
export async function send(deed, alert = $("#problem")) {
  const headers = { "Content-Type": "application/json" };
  const response = await fetch("/do", { method: "POST", headers, body: JSON.stringify({ ...deed, user }) });
  const answer = response.ok ? await response.json() : { problem: "That did not work." };
  alert.textContent = answer.problem ?? "";
  return answer.problem ? null : answer;
}
