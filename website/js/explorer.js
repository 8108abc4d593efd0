// An explorer's still gives way to sliders that move through the frames which frames.py recorded.
import { button, element, fetchRecorded, note, page } from "./page.js";

export function explorer(container, { position }) {
  const watcher = new IntersectionObserver(
    async (sightings) => {
      if (!sightings.some((sighting) => sighting.isIntersecting)) return;
      watcher.disconnect();
      const live = await build(await fetchRecorded(`${position}.json`));
      container.querySelector(".cell_output > :last-child").replaceWith(live);
    },
    { rootMargin: "100%" },
  );
  watcher.observe(container);
}

async function build({ name, size: [width, height], controls, tree, texts }) {
  const place = controls.map((control) => control.start);
  const [above, panels, beside, below] = ["above", "panels", "beside", "below"].map((part) =>
    element("div", { className: `live-${part}` }),
  );
  const problem = note("");
  const loaded = new Map();
  let requested = 0;
  let shown = 0;

  // The list of [label, subtree] that each control now runs over, and the frame where they lead.
  function follow(indices) {
    let node = tree;
    const levels = indices.map((index) => {
      const level = node;
      node = level[Math.min(index, level.length - 1)][1];
      return level;
    });
    return { levels, frame: node };
  }

  function load([file]) {
    if (!loaded.has(file)) {
      const image = Object.assign(new Image(width, height), { src: page.folder + file });
      const loading = new Promise((onload, onerror) => Object.assign(image, { onload, onerror }));
      loaded.set(file, loading.then(() => image));
      loaded.get(file).catch(() => loaded.delete(file));
    }
    return loaded.get(file);
  }

  // Fetches every frame that one control can reach from here.
  function prefetch() {
    follow(place).levels.forEach((level, depth) =>
      level.forEach((_, index) => follow(place.with(depth, index)).frame.pictures.forEach(load)),
    );
  }

  async function show() {
    const { levels, frame } = follow(place);
    inputs.forEach((input, depth) => input.update(levels[depth], place[depth]));
    const turn = ++requested;
    const images = await Promise.all(frame.pictures.map(load)).catch(() => null);
    if (turn < shown) return; // A later frame arrived first.
    problem.textContent = images ? "" : "That picture could not be fetched. Check your connection.";
    if (!images) return;
    shown = turn;
    const described = images.map((image, panel) =>
      Object.assign(image.cloneNode(), { alt: texts[frame.pictures[panel][1]], decoding: "sync" }),
    );
    panels.replaceChildren(...described);
    for (const [part, box] of Object.entries({ above, beside, below })) box.innerHTML = texts[frame[part]];
    above.style.minHeight = `${above.offsetHeight}px`; // so that the picture does not jump at every step
  }

  function move(depth, index) {
    const last = place.length - 1;
    const wasAtEnd = place[last] === follow(place).levels[last].length - 1;
    place[depth] = index;
    // The number of steps depends on the other controls. A story that was at its end stays there.
    const end = follow(place).levels[last].length - 1;
    place[last] = wasAtEnd && depth < last ? end : Math.min(place[last], end);
    show();
  }

  const inputs = controls.map((control, depth) =>
    (control.slides ? slider : menu)(control, (index) => move(depth, index)),
  );
  above.ariaLive = "polite";
  const live = element(
    "div",
    { className: "live live-explorer mathjax_ignore", role: "group", ariaLabel: `Explorer: ${name}` },
    element("div", { className: "live-controls", onchange: prefetch }, ...inputs.map((input) => input.row)),
    above,
    element("div", { className: "live-middle" }, panels, beside),
    below,
    problem,
  );
  live.style.setProperty("--width", `${width}px`);
  live.style.setProperty("--panels", follow(place).frame.pictures.length);
  await show();
  prefetch();
  return live;
}

function slider({ name, label }, move) {
  const input = element("input", { type: "range", ariaLabel: label, oninput: () => move(input.valueAsNumber) });
  const value = element("span", { className: "live-value" });
  const nudge = (by) => () => {
    input.stepUp(by);
    move(input.valueAsNumber);
  };
  const buttons = name === "step" ? [button("Back", nudge(-1)), button("Next", nudge(1))] : [];
  return {
    row: element("div", { className: "live-slider" }, label, input, value, ...buttons),
    update(level, index) {
      Object.assign(input, { max: level.length - 1, value: index, ariaValueText: level[index][0] });
      value.textContent = level[index][0];
    },
  };
}

function menu({ label }, move) {
  const select = element("select", { oninput: () => move(select.selectedIndex) });
  return {
    row: element("label", {}, label, select),
    update(level, index) {
      if (!select.length) select.append(...level.map(([text]) => new Option(text)));
      select.selectedIndex = index;
    },
  };
}
