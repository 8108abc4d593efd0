// Python in a worker. It is fetched at the first request, and does one job at a time.
import { button, element, note } from "./page.js";

const LIMIT_SECONDS = 60;
let worker = null;
let stopJob = null;

function discardWorker() {
  worker?.terminate();
  worker = null;
}

// Ending the worker is the one way to stop any code on a host that cannot set headers, such as GitHub Pages.
async function run(request, status) {
  stopJob?.("Stopped, because you started another check.");
  status.textContent = worker ? "Working…" : "Fetching Python. The first time, that is up to 20 MB…";
  worker ??= new Worker(new URL("python/worker.js", import.meta.url), { type: "module" });
  return new Promise((resolve, reject) => {
    let timer;
    const finish = (settle, value) => {
      clearTimeout(timer);
      stopJob = null;
      settle(value);
    };
    const stop = (reason) => {
      discardWorker();
      finish(reject, new Error(reason));
    };
    stopJob = stop;
    worker.onerror = () => stop("Python could not be started. Check your connection, and try again.");
    worker.onmessage = ({ data }) => {
      if (data.failure) return stop(data.failure);
      if (data.reply) return finish(resolve, JSON.parse(data.reply));
      status.textContent = "Working…";
      const reason = `Stopped after ${LIMIT_SECONDS} seconds. Is there a loop that never ends?`;
      timer = setTimeout(stop, 1000 * LIMIT_SECONDS, reason);
    };
    worker.postMessage(JSON.stringify(request));
  });
}

// A place for a job's progress and result, with a Stop button that shows while the job runs.
export class Result {
  constructor() {
    this.box = element("div", { className: "live-result", role: "status" });
    this.stop = button("Stop", () => stopJob?.("Stopped."));
    this.stop.hidden = true;
  }

  // Gives Python's reply, or null after saying why there is none. `request` is a function, and may be async.
  async ask(request) {
    if (!this.stop.hidden) return null;
    const status = note("Working…");
    this.box.replaceChildren(status);
    this.stop.hidden = false;
    try {
      const reply = await run(await request(), status);
      this.box.replaceChildren();
      return reply;
    } catch (error) {
      status.textContent = error.message;
      return null;
    } finally {
      if (document.activeElement === this.stop) this.stop.previousSibling.focus();
      this.stop.hidden = true;
    }
  }

  // The HTML is kdlearn's, which escapes the reader's text.
  show({ html, printed, error, notes = [] }) {
    const plain = [printed, error].filter(Boolean).map((text) => element("pre", { tabIndex: 0 }, text));
    this.box.replaceChildren(...notes.map((text) => element("p", {}, text)), ...plain, element("div", { innerHTML: html }));
  }
}
