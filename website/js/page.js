// What the build recorded about this page, the reader's saved answers, and making elements.
export const page = JSON.parse(document.getElementById("live-page").textContent);

export async function fetchRecorded(name) {
  const reply = await fetch(page.folder + name);
  if (!reply.ok) throw new Error(`${name}: ${reply.status}`);
  return reply.json();
}

export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export const button = (text, onclick) => element("button", { type: "button", onclick }, text);
export const note = (text) => element("p", { className: "live-note" }, text);

// Text that outlives a reload. All of one owner's GitHub Pages share a storage, so a key holds the site's path.
export class Saved {
  constructor(name) {
    this.key = `${new URL(page.notebook, location).pathname} ${name}`;
    this.warning = note("This browser is not saving your answer. Copy or download it before you leave.");
    this.warning.hidden = true;
  }

  get text() {
    try {
      return localStorage.getItem(this.key);
    } catch {
      return null;
    }
  }

  // null forgets it.
  set text(text) {
    try {
      if (text === null) localStorage.removeItem(this.key);
      else localStorage.setItem(this.key, text);
      this.warning.hidden = true;
    } catch {
      this.warning.hidden = false;
    }
  }

  // Calls back when another tab changes the text, so that this one never saves a stale copy over it.
  follow(callback) {
    addEventListener("storage", (event) => event.key === this.key && callback(event.newValue));
  }
}
