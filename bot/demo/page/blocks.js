// Block Kit, as nodes. `host` gives people's names, and takes the action of a control.

import { el } from "./dom.js";
import { mrkdwn } from "./mrkdwn.js";

const RICH_TAGS = { rich_text_section: "p", rich_text_quote: "blockquote", rich_text_preformatted: "pre" };
const STYLE_TAGS = { bold: "strong", italic: "em", code: "code" };
let radioGroups = 0;

export function drawBlock(block, host) {
  const text = (object) => (object.type === "mrkdwn" ? mrkdwn(object.text, host.names) : object.text);
  const paragraphs = (objects) => objects.map((object) => el("p", {}, text(object)));
  const contents = {
    header: () => el("h3", {}, text(block.text)),
    divider: () => el("hr"),
    context: () => paragraphs(block.elements),
    section: () => [
      block.text && paragraphs([block.text]),
      block.fields && el("div", { className: "fields" }, paragraphs(block.fields)),
    ],
    rich_text: () => block.elements.map((part) => el(RICH_TAGS[part.type], {}, part.elements.map(richRun))),
    actions: () => block.elements.map((element) => CONTROLS[element.type](element, block, host)),
    input: () => el("label", {}, text(block.label), CONTROLS[block.element.type](block.element, block)),
  };
  return el("div", { className: `block ${block.type}` }, contents[block.type]());
}

// What the inputs under `root` hold, in the shape of Slack's `state.values`.
export function valuesIn(root) {
  const inputs = [...root.querySelectorAll("textarea, input:checked")];
  return Object.fromEntries(inputs.map((input) => input.state()));
}

function richRun({ text, style = {} }) {
  return Object.keys(style).reduce((inner, name) => el(STYLE_TAGS[name], {}, inner), text);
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

  plain_text_input({ type, action_id, initial_value = "", max_length }, { block_id }) {
    const box = el("textarea", { rows: 3, value: initial_value, maxLength: max_length, control: action_id });
    box.state = () => [block_id, { [action_id]: { type, value: box.value } }];
    return box;
  },
};
