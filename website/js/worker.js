// Served as it is, beside Pyodide and the wheels.
import { loadPyodide } from "./pyodide.mjs";

async function fetched(name) {
  const reply = await fetch(name, { cache: "no-cache" });
  if (!reply.ok) throw new Error(`${name}: ${reply.status}`);
  return reply;
}

async function start() {
  const here = new URL(".", import.meta.url).href;
  const wheels = await (await fetched("wheels.json")).json();
  const [python, ours] = await Promise.all([
    loadPyodide({
      packageBaseUrl: here,
      packages: wheels.map((name) => here + name),
      env: { KDLEARN_QUIET: "1" },
    }),
    fetched("kdlearn.zip").then((reply) => reply.arrayBuffer()),
  ]);
  python.unpackArchive(ours, "zip");
  return python.runPython("import numpy, answers; answers.respond");
}

const starting = start();

self.onmessage = async ({ data }) => {
  let failure = "Python could not be started. Check your connection, and try again.";
  try {
    const respond = await starting;
    failure = "Python broke down, and will start afresh. Endless recursion or a huge list can do that.";
    self.postMessage({ started: true });
    self.postMessage({ reply: respond(data) });
  } catch (error) {
    console.error(error);
    self.postMessage({ failure });
  }
};
