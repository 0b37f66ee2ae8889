// The Panel app on Pyodide. The page downloads the archives, because a worker that is running Python reads nothing.
import { loadPyodide } from "pyodide/pyodide.mjs";
import createPyodideModule from "pyodide/pyodide.asm.mjs";
import { withFiles, withoutEval } from "patches/pyodide.js";
import { download } from "./download.js";

const arrivals = {};
const arrival = (name) => (arrivals[name] ??= Promise.withResolvers());
const fail = (error) => postMessage({ failure: String(error) });

/** Pyodide, given its two files in place of the ones that it would fetch by name. */
async function interpreter(wasm, cache) {
  const { response, chunks } = download(wasm, cache, (received) => postMessage({ received }));
  const stdlib = arrival("boot.bin").promise.then(
    (bytes) => new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))),
  );
  const options = {
    createPyodideModule,
    indexURL: new URL(".", wasm.url).href,
    lockFileContents: { info: PYODIDE_INFO, packages: {} },
    env: { PYTHONHASHSEED: "0" },
  };
  const responses = { "pyodide.asm.wasm": response.then(compilable), "python_stdlib.zip": stdlib };
  const [python] = await Promise.all([withFiles(responses, () => loadPyodide(options)), chunks]);
  return python;
}

/** The response itself where possible, since browsers keep the compiled code beside it. Some hosts mislabel it. */
function compilable(response) {
  const headers = { "Content-Type": "application/wasm" };
  return response.headers.get("Content-Type") === headers["Content-Type"] ? response : new Response(response.body, { headers });
}

async function start({ page, wasm, cache }) {
  const python = await interpreter(wasm, cache);
  python.runPython("import gc, unbundle; gc.disable()"); // imports make many objects and little garbage
  withoutEval(python);
  const install = python.runPython("lambda archive: unbundle.install(archive.to_bytes())");
  install(await arrival("numpy.bin").promise);
  python.runPython("import numpy, jinja2");
  install(await arrival("panel.bin").promise);
  install(await arrival("app.bin").promise);
  const session = python.pyimport("turntax.views.bridge").Bridge(page, (answer) => postMessage({ answer }));
  python.runPython("gc.freeze(); gc.enable()");
  const receive = python.runPython("lambda session, text, data=None: session.receive(text, None if data is None else data.to_bytes())");
  onmessage = ({ data: { bytes, ...message } }) => receive(session, JSON.stringify(message), bytes);
  postMessage({ ready: true });
}

onunhandledrejection = ({ reason }) => fail(reason);
onmessage = ({ data }) => (data.archive ? arrival(data.archive).resolve(data.bytes) : start(data));
