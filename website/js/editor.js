// CodeMirror, set up for a few lines of Python. Its colours are in style.css.
import { indentWithTab } from "@codemirror/commands";
import { python } from "@codemirror/lang-python";
import { bracketMatching, indentOnInput, indentUnit, syntaxHighlighting } from "@codemirror/language";
import { EditorView, keymap, lineNumbers } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";
import { minimalSetup } from "codemirror";

export function makeEditor({ text, label, onChange, onCheck }) {
  const check = () => {
    onCheck();
    return true;
  };
  const view = new EditorView({
    doc: text,
    extensions: [
      keymap.of([{ key: "Shift-Enter", run: check }, indentWithTab]),
      minimalSetup,
      lineNumbers(),
      bracketMatching(),
      python(),
      indentUnit.of("    "),
      indentOnInput(),
      syntaxHighlighting(classHighlighter),
      EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" }),
      EditorView.updateListener.of((update) => update.docChanged && onChange(update.state.doc.toString())),
    ],
  });
  const replace = (insert) => view.dispatch({ changes: { from: 0, to: view.state.doc.length, insert } });
  return { dom: view.dom, replace };
}
