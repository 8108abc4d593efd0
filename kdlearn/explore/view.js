// The browser's half of an explorer. It shows the frames that Python draws, and tells Python what the
// pointer and the keys do. It knows nothing of points or trees.

const PICTURE_KEYS = /^(Arrow.*|Enter|Delete|Backspace|Escape|n|N)$/;
const DRAG_PIXELS = 3;
const PAGE = `
  <div class="kd-error" role="alert"></div>
  <div class="kd-above" role="status"></div>
  <div class="kd-middle"><div class="kd-panels"></div><div class="kd-beside" aria-live="polite"></div></div>
  <div class="kd-below"></div>
  <div class="kd-hint" aria-live="polite"></div>
  <details><summary>The edited points, as Python</summary><code></code></details>`;

// Python asks for one event at a time. Of the moves that wait meanwhile, only the last is kept.
function mailbox(model, signal) {
  const waiting = [];
  let isBusy = false;
  function next() {
    isBusy = waiting.length > 0;
    if (isBusy) model.send(waiting.shift());
  }
  // The pause lets the sliders take their new values first. They get none during a drag.
  const done = () => (waiting[0]?.kind === "move" ? next() : setTimeout(next));
  model.on("msg:custom", done);
  signal.addEventListener("abort", () => model.off("msg:custom", done));
  return (event) => {
    const replaces = ["move", "hover", "room"].includes(event.kind) || event.repeat;
    if (replaces && waiting.at(-1)?.kind === event.kind) waiting.pop();
    waiting.push(event);
    if (!isBusy) next();
  };
}

function followPointer(panel, index, send, above) {
  let press = null;
  let lastPress = -Infinity;
  function report(kind, event, more) {
    const box = panel.getBoundingClientRect();
    const x = (event.clientX - box.left) / box.width;
    const y = (event.clientY - box.top) / box.height;
    send({ kind, panel: index, x, y, finger: event.pointerType === "touch", dragged: press?.dragged, ...more });
  }
  panel.onpointerdown = (event) => {
    if (event.button !== 0 || !event.isPrimary) return;
    panel.setPointerCapture(event.pointerId);
    press = { x: event.clientX, y: event.clientY, dragged: false };
    // Longer words must not push the picture from under the pointer.
    above.style.maxHeight = `${above.offsetHeight}px`;
    report("down", event, { again: event.timeStamp - lastPress < 700 });
    lastPress = event.timeStamp;
  };
  panel.onpointermove = (event) => {
    if (!event.isPrimary) return;
    if (!press) return report("hover", event);
    press.dragged ||= Math.hypot(event.clientX - press.x, event.clientY - press.y) > DRAG_PIXELS;
    if (press.dragged) report("move", event);
  };
  panel.onpointerup = (event) => press && event.isPrimary && report("up", event);
  panel.onpointercancel = () => send({ kind: "leave" });
  panel.onlostpointercapture = () => {
    press = null;
    above.style.maxHeight = "";
  };
  panel.onpointerleave = (event) => event.pointerType !== "touch" && send({ kind: "leave" });
  panel.ondblclick = () => index === 0 && send({ kind: "double" });
  panel.onkeydown = (event) => {
    if (!PICTURE_KEYS.test(event.key) || isJupyters(event)) return;
    event.preventDefault();
    send({ kind: "key", key: event.key, shift: event.shiftKey, repeat: event.repeat });
  };
}

// Saving and running a cell still work from inside an explorer.
function isJupyters(event) {
  return event.ctrlKey || event.metaKey || event.altKey || (event.shiftKey && event.key === "Enter");
}

// ipywidgets leaves its sliders and icon buttons unnamed, and does not say which choice is made.
function nameControls(root) {
  for (const slider of root.querySelectorAll(".widget-slider")) {
    const name = slider.querySelector(".widget-label").textContent;
    const readout = slider.querySelector(".widget-readout");
    const handle = slider.querySelector(".noUi-handle");
    handle?.setAttribute("aria-label", name);
    handle?.setAttribute("aria-valuetext", readout.textContent);
    readout.role = "textbox";
    readout.ariaLabel = `${name}, as a number`;
  }
  for (const button of root.querySelectorAll(".widget-play button")) {
    const icon = button.querySelector("i").className;
    button.ariaLabel = ["Play", "Pause", "Stop"].find((name) => icon.includes(name.toLowerCase())) ?? "Repeat";
  }
  for (const choice of root.querySelectorAll(".widget-toggle-buttons")) {
    choice.role = "group";
    choice.ariaLabel = choice.querySelector(".widget-label").textContent;
    for (const button of choice.querySelectorAll("button")) {
      button.ariaPressed = button.classList.contains("mod-active");
    }
  }
}

function adoptControls(root, send, signal) {
  const observer = new MutationObserver(() => nameControls(root));
  for (const row of root.querySelectorAll(".kd-row")) {
    observer.observe(row, { childList: true, subtree: true, attributeFilter: ["class"] });
  }
  nameControls(root);
  signal.addEventListener("abort", () => observer.disconnect());

  // JupyterLab's shortcuts match the focused element itself, so that is where they are turned off.
  function keepKey(event) {
    if (root.contains(event.target)) event.target.toggleAttribute("data-lm-suppress-shortcuts", !isJupyters(event));
  }
  window.addEventListener("keydown", keepKey, { capture: true, signal });
  const focusHandle = ({ target }) => target.closest(".slider-container")?.querySelector(".noUi-handle").focus();
  root.addEventListener("click", focusHandle, { capture: true, signal });

  // A slider's own End goes to where its end was at first, though it may since have grown.
  function goToEnd(event) {
    if (event.key !== "End" || !event.target.matches(".noUi-handle")) return;
    event.preventDefault();
    event.stopPropagation();
    event.target.closest(".noUi-target").noUiSlider.set(event.target.ariaValueMax);
  }
  root.addEventListener("keydown", goToEnd, { capture: true, signal });

  // What is typed replaces a slider's number.
  const selectNumber = ({ target }) => target.matches(".widget-readout") && getSelection().selectAllChildren(target);
  for (const kind of ["focusin", "click"]) root.addEventListener(kind, selectNumber, { signal });

  // A slider with stops lets its number be typed over, but ipywidgets does nothing with what is typed.
  let before;
  const isTyped = ({ target }) => target.matches(".kd-stops .widget-readout");
  function enter({ target }) {
    const name = target.closest(".kd-stops").querySelector(".widget-label").textContent;
    if (before !== undefined) send({ kind: "typed", name, text: target.textContent });
    target.textContent = before ?? target.textContent;
    before = undefined;
  }
  const on = (kind, act) => root.addEventListener(kind, (event) => isTyped(event) && act(event), { signal });
  on("beforeinput", ({ target }) => (before ??= target.textContent));
  on("focusout", enter);
  on("keydown", (event) => {
    if (event.key !== "Enter") return;
    event.preventDefault();
    enter(event);
  });
}

function render({ model, el }) {
  const life = new AbortController();
  const send = mailbox(model, life.signal);
  const part = (name) => el.querySelector(`.kd-${name}`);
  el.classList.add("kd-view");
  el.innerHTML = PAGE;

  const first = model.get("frame");
  el.style.cssText = `--count: ${first.pictures.length}; --width: ${first.size[0]}; --height: ${first.size[1]}`;
  const images = first.pictures.map((_, index) => {
    const panel = part("panels").appendChild(document.createElement("div"));
    if (first.hint) followPointer(panel, index, send, part("above"));
    if (first.hint && index === first.plane) {
      Object.assign(panel, { className: "kd-plane", tabIndex: 0, role: "application", ariaLabel: first.hint });
    }
    return panel.appendChild(Object.assign(new Image(), { draggable: false }));
  });

  let shown = {};
  function show() {
    const frame = model.get("frame");
    images.forEach((image, index) => {
      image.alt = frame.descriptions[index];
      if (frame.pictures[index] !== shown.pictures?.[index]) image.src = frame.pictures[index];
    });
    // The words never give back room, so that the picture stays put from step to step.
    part("above").style.minHeight = `${part("above").offsetHeight}px`;
    for (const name of ["above", "beside", "below", "hint"]) {
      if (frame[name] !== shown[name]) part(name)[name === "hint" ? "textContent" : "innerHTML"] = frame[name];
    }
    el.querySelector("details").hidden = !frame.code;
    el.querySelector("code").textContent = frame.code;
    el.style.setProperty("--cursor", frame.cursor);
    shown = frame;
  }
  const showError = () => (part("error").textContent = model.get("error"));
  model.on("change:frame", show);
  model.on("change:error", showError);
  show();

  // This first runs when the view joins the page, which is also when its controls can be found.
  let root, width;
  const sizes = new ResizeObserver(() => {
    const room = images[0].parentElement.clientWidth;
    if (!room || room === width) return;
    if (!root) adoptControls((root = el.closest(".kd-explorer")), send, life.signal);
    part("above").style.minHeight = "";
    send({ kind: "room", width: (width = room), density: devicePixelRatio });
  });
  sizes.observe(part("panels"));
  return () => {
    life.abort();
    sizes.disconnect();
  };
}

export default { render };
