// A cell that ends with kd.check becomes an editor with a Check button.
import { button, element, fetchRecorded, note, page, Saved } from "./page.js";
import { Result } from "./python.js";

const KEYS = "Shift+Enter checks. Tab indents; to leave the editor, press Escape and then Tab.";
// Each exercise's code as it now stands, by the position of its cell.
const answers = new Map();

export async function exercise(container, { position, code, call }) {
  // The call names the exercise and the function, and stays the same when cells are added above it.
  const saved = new Saved(call);
  answers.set(position, saved.text ?? code);
  const { makeEditor } = await import("./editor.js");

  const result = new Result();
  const check = async () => {
    const answer = answers.get(position);
    const reply = await result.ask(async () => ({ job: "check", earlier: await above(position), answer, call }));
    if (reply) result.show(reply);
  };
  const editor = makeEditor({
    text: answers.get(position),
    label: `Your code for ${call}. ${KEYS}`,
    onCheck: check,
    onChange(text) {
      answers.set(position, text);
      saved.text = text === code ? null : text;
    },
  });
  saved.follow((text) => editor.replace(text ?? code));
  const reset = () => confirm("Replace your code with the chapter's?") && editor.replace(code);

  // A bug hunt's saved verdict is part of the lesson, for as long as the code is the chapter's.
  if (container.matches(".tag_bug-hunt") && saved.text === null) {
    result.box.append(...container.querySelectorAll(".cell_output"));
  }
  const buttons = [button("Check", check), result.stop, button("Reset", reset), button("Download answers", download)];
  container.classList.add("live", "live-exercise");
  container.replaceChildren(
    element("div", { className: "live-code" }, editor.dom, element("code", {}, call)),
    element("div", { className: "live-buttons" }, ...buttons),
    Object.assign(note(KEYS), { className: "live-note live-keys" }),
    saved.warning,
    result.box,
  );
}

// What a notebook would have defined by this cell: the chapter's names and the reader's answers, in order.
async function above(position) {
  const names = await fetchRecorded("names.json").catch(() => {
    throw new Error("The chapter's names could not be fetched. Check your connection, and reload the page.");
  });
  const earlier = [...answers].filter(([at]) => at < position).map(([at, answer]) => ({ position: at, answer }));
  return [...names.filter((name) => name.position <= position), ...earlier].sort((a, b) => a.position - b.position);
}

// The chapter's own notebook with the answers in it, which JupyterLab opens and `kdlearn grade` reads.
async function download() {
  let notebook;
  try {
    notebook = await fetchRecorded("notebook.json");
  } catch {
    return alert("The chapter could not be fetched. Check your connection, and reload the page.");
  }
  for (const { position, call } of page.cells.filter((cell) => cell.type === "exercise")) {
    notebook.cells[position].source = `${answers.get(position).trimEnd()}\n\n\n${call}`;
  }
  const file = new Blob([JSON.stringify(notebook, null, 1)], { type: "application/x-ipynb+json" });
  element("a", { href: URL.createObjectURL(file), download: page.notebook }).click();
}
