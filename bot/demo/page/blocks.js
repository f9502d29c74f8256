// Block Kit, as nodes. `host` gives names and emoji, and takes the action of a control.

import { el } from "./dom.js";
import { editor } from "./editor.js";
import { mrkdwn } from "./mrkdwn.js";
import { drawRich } from "./rich-text.js";

let radioGroups = 0;

export function drawBlock(block, host) {
  const text = (object) => (object.type === "mrkdwn" ? mrkdwn(object.text, host) : object.text);
  const paragraphs = (objects) => objects.map((object) => el("p", {}, text(object)));
  const control = (element) => CONTROLS[element.type](element, block, host);
  const contents = {
    header: () => el("h3", {}, text(block.text)),
    divider: () => el("hr"),
    context: () => paragraphs(block.elements),
    section: () => [
      el("div", {},
        block.text && paragraphs([block.text]),
        block.fields && el("div", { className: "fields" }, paragraphs(block.fields))),
      block.accessory && control(block.accessory),
    ],
    rich_text: () => drawRich(block, host),
    actions: () => block.elements.map(control),
    input: () => [el("b", {}, text(block.label)), control(block.element), block.hint && el("small", {}, text(block.hint))],
  };
  return el("div", { className: `block ${block.type}` }, contents[block.type]());
}

// What the inputs under `root` hold, in the shape of Slack's `state.values`.
export function valuesIn(root) {
  const inputs = [...root.querySelectorAll(".editor, input[type=text], input:checked")];
  return Object.fromEntries(inputs.map((input) => input.state()));
}

const CONTROLS = {
  button({ type, action_id, value, text, style = "" }, { block_id }, host) {
    const onclick = (event) => host.act({ type, action_id, block_id, value }, event.target);
    return el("button", { className: style, control: action_id, onclick }, text.text);
  },

  radio_buttons({ type, action_id, options, initial_option }, { block_id }, host) {
    const name = `radios-${radioGroups++}`;
    const radio = (selected_option) =>
      el("input", {
        type: "radio",
        name,
        control: action_id,
        checked: selected_option.value === initial_option?.value,
        state: () => [block_id, { [action_id]: { type, selected_option } }],
        onchange: (event) => host.act({ type, action_id, block_id, selected_option }, event.target),
      });
    const choices = options.map((option) => el("label", {}, radio(option), option.text.text));
    return el("div", { role: "radiogroup" }, choices);
  },

  plain_text_input({ type, action_id, initial_value = "", max_length, placeholder }, { block_id, label }) {
    const box = el("input", {
      type: "text",
      ariaLabel: label.text,
      control: action_id,
      value: initial_value,
      placeholder: placeholder?.text ?? "",
      ...(max_length && { maxLength: max_length }),
      state: () => [block_id, { [action_id]: { type, value: box.value || null } }],
      onkeydown: ({ key, isComposing }) =>
        key === "Enter" && !isComposing ? box.closest("dialog")?.querySelector(".submit").click() : undefined,
    });
    return box;
  },

  rich_text_input({ type, action_id, initial_value }, { block_id, label }, host) {
    const box = editor(el("div", { ariaLabel: label.text, control: action_id }), () => host);
    box.write(initial_value);
    box.state = () => [block_id, { [action_id]: { type, rich_text_value: box.read() } }];
    return box;
  },
};
