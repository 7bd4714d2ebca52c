// A questionnaire's questions: the preview of a file, and the editor.

import { post, put } from "../api.js";
import { h } from "../dom.js";
import { dialog } from "../parts/controls.js";
import { notice } from "../parts/states.js";
import { count, joined } from "../parts/words.js";

const FIELDS = { reference: "Reference", topic: "Topic", text: "Question", unit: "Unit" };

export async function filePreview(file) {
  const form = new FormData();
  form.set("file", file);
  let read;
  try {
    read = await post("/v1/questionnaires/preview", form);
  } catch (error) {
    return notice(error.message, "bad");
  }
  const line = ({ reference, topic, text, unit }) => h("p.small", { dir: "auto" }, text, " ", h("span.muted", joined(reference, topic, unit)));
  return [
    h("p.small.muted", count(read.questions.length, "question")),
    h("div.picker.preview", { tabindex: 0 }, read.questions.map(line)),
    read.skipped_tabs.length > 0 && notice(`No questions were found in: ${read.skipped_tabs.join(", ")}.`, "warn"),
  ];
}

/** Resolves to a true value once they are saved. */
export async function editQuestions(questions, path) {
  const line = (question, number) => {
    const input = ([name, label]) => h("input", { name, value: question[name], placeholder: label, "aria-label": label, dir: "auto", required: name === "text" });
    const row = h("div.question-line", { "data-number": number }, Object.entries(FIELDS).map(input));
    row.append(h("button.tool", { type: "button", "aria-label": "Remove", onclick: () => row.remove() }, "✕"));
    return row;
  };
  const list = h("div.stack.question-lines", questions.map((each, at) => line(each, at + 1)));
  const add = () => list.appendChild(line({})).querySelector("[name=text]").focus();
  const itemOf = (row) => ({
    number: Number(row.dataset.number) || null,
    ...Object.fromEntries([...row.querySelectorAll("input")].map((each) => [each.name, each.value])),
  });

  async function submit() {
    const body = { items: [...list.children].map(itemOf) };
    try {
      return await put(`${path}/questions`, body);
    } catch (error) {
      if (error.status !== 409 || !error.message.includes("confirm=true")) throw error;
      const anyway = () => put(`${path}/questions?confirm=true`, body);
      const saved = await dialog({ title: "Remove them?", body: h("p", error.cause), confirm: "Remove anyway", danger: true, submit: anyway });
      if (!saved) throw new Error("Nothing was saved.");
      return saved;
    }
  }

  const hint = h("p.muted", "New and reworded questions are answered afresh, and reviews stay unless the year changes. With no unit, values are given in the one that most have.");
  return dialog({ title: "Questions", body: [hint, list, h("button.tool.more", { type: "button", onclick: add }, "Add a question")], confirm: "Save", submit });
}
