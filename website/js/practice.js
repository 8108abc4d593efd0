// The cell that checks a practice problem becomes an answer box. An earlier cell shows the question.
import { button, element, Saved } from "./page.js";
import { Result } from "./python.js";

export function practice(container, { shown, kind, seed: firstSeed, example }) {
  const question = document.querySelector(`.tag_cell-${shown}`);
  const saved = new Saved(`practice ${kind} ${firstSeed}`);
  const state = JSON.parse(saved.text) ?? { seed: firstSeed, answer: "", question: null, example };
  const result = new Result();
  const input = element("input", { type: "text", autocapitalize: "off", spellcheck: false });

  const show = () => {
    if (state.question) question.querySelector(".cell_output").innerHTML = state.question;
    Object.assign(input, { value: state.answer, placeholder: state.example });
  };
  const update = (changes) => {
    saved.text = JSON.stringify(Object.assign(state, changes));
  };
  const ask = (more) => result.ask(() => ({ job: "practise", kind, seed: state.seed, ...more }));

  async function check(event) {
    event.preventDefault();
    const reply = await ask({ answer: input.value });
    if (reply) result.show(reply);
  }
  async function solve() {
    const reply = await ask({});
    if (reply) result.show({ html: reply.solution });
  }
  async function another() {
    const seed = state.seed + 1;
    const reply = await ask({ seed });
    if (!reply) return;
    update({ seed, answer: "", question: reply.question, example: reply.example });
    show();
    question.scrollIntoView({ block: "nearest" });
  }

  input.oninput = () => update({ answer: input.value });
  const buttons = [element("button", {}, "Check"), result.stop, button("Solution", solve), button("Another problem", another)];
  question.querySelector(".cell_input").hidden = true;
  container.classList.add("live", "live-practice");
  container.replaceChildren(
    element(
      "form",
      { onsubmit: check },
      element("label", {}, "Your answer", input),
      element("div", { className: "live-buttons" }, ...buttons),
    ),
    saved.warning,
    result.box,
  );
  show();
}
