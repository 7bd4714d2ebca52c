// The drop zone, and the files that are on their way.

import { upload } from "../api.js";
import { fill, h } from "../dom.js";
import { progress } from "./states.js";

const FEW_FILES = 3; // more than these wait behind other people's uploads

export function uploader(collections, formats, onAdded) {
  const picker = h("input", { type: "file", multiple: true, hidden: true, accept: formats.flatMap((each) => each.suffixes).join() });
  const offered = new Intl.ListFormat("en-GB", { type: "disjunction" }).format(formats.map((each) => each.name));
  const collection = h("input", { list: "collections", value: collections[0], size: 14 });
  const lines = h("div.stack.uploads");
  let queue = Promise.resolve(); // one at a time, so that the first is being read while the rest go up
  let unsent = 0;

  function add(file, into, line = lines.appendChild(h("div.row")), password = "") {
    const name = h("span.clip", file.name);
    fill(line, name, h("span.muted.small", "Waiting"));
    unsent++;
    queue = queue.then(async () => {
      const form = new FormData();
      form.set("file", file);
      form.set("collection", into);
      form.set("bulk", unsent > FEW_FILES);
      if (password) form.set("password", password);
      try {
        const show = (done) => fill(line, name, done < 1 ? progress({ done, total: 1 }, "Uploaded") : h("span.waiting.small", "Opening"));
        const { isNew, item } = await upload("/v1/documents", form, show);
        if (isNew) line.remove();
        else fill(line, h("div.notice.row.grow", { role: "status" }, h("span.grow", `${file.name} is in the library already, as `, h("a", { href: `/library/${item.id}` }, item.name), "."), dismiss(line)));
        onAdded(item);
      } catch (error) {
        refuse(line, file, error, (secret) => add(file, into, line, secret));
      }
      unsent--;
    });
  }

  const addAll = (files) => {
    for (const file of files) add(file, collection.value.trim() || collections[0]);
  };
  picker.addEventListener("change", () => {
    addAll([...picker.files]);
    picker.value = "";
  });
  addEventListener("beforeunload", (event) => unsent && event.preventDefault());

  const zone = h(
    "div.drop",
    h("div.stack.tight.grow", h("h2", "Drop files or folders here"), h("p.muted", offered)),
    h("label.row.muted", "Collection", collection),
    h("datalist", { id: "collections" }, collections.map((value) => h("option", { value }))),
    h("button.button.primary", { onclick: () => picker.click() }, "Choose files"),
    picker,
  );
  addEventListener("dragover", () => zone.classList.add("over"));
  addEventListener("dragleave", () => zone.classList.remove("over"));
  addEventListener("drop", async (event) => {
    zone.classList.remove("over");
    const items = [...event.dataTransfer.items].filter((item) => item.kind === "file");
    const dropped = items.map((item) => (item.webkitGetAsEntry()?.isDirectory ? filesIn(item.webkitGetAsEntry()) : item.getAsFile()));
    addAll((await Promise.all(dropped)).flat());
  });
  return h("section.stack", zone, lines);
}

const dismiss = (line) => h("button.tool", { type: "button", onclick: () => line.remove() }, "Dismiss");

function refuse(line, file, error, retry) {
  const password = error.type.endsWith("password-needed") && h("input", { type: "password", "aria-label": `Password of ${file.name}`, placeholder: "Password", autocomplete: "off" });
  const isPassing = error.status === 0 || error.status === 429 || error.status >= 500;
  const onsubmit = (event) => {
    event.preventDefault();
    retry(password?.value);
  };
  const message = password ? error.cause : error.message;
  fill(
    line,
    h(
      "form.notice.bad.row.grow",
      { role: "alert", onsubmit },
      h("span.grow", message.includes(file.name) ? message : `${file.name}: ${message}`),
      password,
      (password || isPassing) && h("button.button.small", "Try again"),
      dismiss(line),
    ),
  );
}

/** Hidden files, such as .DS_Store, are left out. */
async function filesIn(entry) {
  if (entry.name.startsWith(".")) return [];
  if (entry.isFile) return [await new Promise((...settle) => entry.file(...settle))];
  const [reader, files] = [entry.createReader(), []];
  for (let batch; (batch = await new Promise((...settle) => reader.readEntries(...settle))).length; ) {
    for (const inner of batch) files.push(...(await filesIn(inner)));
  }
  return files;
}
