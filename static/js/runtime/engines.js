// Starting the two engines. Each is a worker that posts `ready`, `answer`s, or a `failure`.
import { download } from "./download.js";
import { files, page } from "./site.js";

/** A module worker. A sandboxed frame has no origin of its own, so there it starts from a data: address. */
function spawn(url, { onready, onanswer, onfailure, onreceived }) {
  const source = origin === "null" ? `data:text/javascript,${encodeURIComponent(`import ${JSON.stringify(url)}`)}` : url;
  const worker = new Worker(source, { type: "module" });
  worker.onmessage = ({ data }) => {
    if (data.answer) onanswer(JSON.parse(data.answer)); // quicker as text than as a cloned object
    else if (data.ready) onready();
    else if (data.failure) onfailure(data.failure);
    else onreceived(data.received);
  };
  worker.onerror = (event) => {
    event.preventDefault();
    onfailure(event.message ?? `${url} did not load`);
  };
  return worker;
}

async function bytesOf(file, cache, onBytes) {
  const bytes = new Uint8Array(file.size);
  let start = 0;
  for (const chunk of await download(file, cache, onBytes).chunks) {
    bytes.set(chunk, start);
    start += chunk.length;
  }
  return bytes;
}

/** MicroPython. The page has asked for its two files already. */
export function startPreview(cache, events) {
  const worker = spawn(files["preview.js"].url, events);
  for (const file of ["micropython.wasm", "core.dat"]) {
    const pass = (bytes) => worker.postMessage({ file, bytes }, [bytes.buffer]);
    bytesOf(files[file], cache, events.onprogress).then(pass, events.onfailure);
  }
  return worker;
}

const OVERLAP_BYTES = 400_000;

/** Pyodide. Its files arrive in the order of their use, so that each is put to work while the next downloads. */
export function startPyodide(cache, events) {
  const order = ["boot.bin", "pyodide.wasm", "numpy.bin", "panel.bin", "app.bin"];
  const total = order.reduce((sum, name) => sum + files[name].size, 0);
  const received = {};
  const started = new Set(["pyodide.wasm"]);

  function count(name, bytes) {
    received[name] = bytes;
    events.onprogress(Object.values(received).reduce((sum, each) => sum + each) / total);
    if (name !== "boot.bin" && files[name].size - bytes < OVERLAP_BYTES) request(order[order.indexOf(name) + 1]);
  }

  function request(archive) {
    if (!archive || started.has(archive)) return;
    started.add(archive);
    bytesOf(files[archive], cache, (bytes) => count(archive, bytes)).then(
      (bytes) => worker.postMessage({ archive, bytes }, [bytes.buffer]),
      events.onfailure,
    );
  }

  const worker = spawn(files["pyodide.js"].url, { ...events, onreceived: (bytes) => count("pyodide.wasm", bytes) });
  worker.postMessage({ page, wasm: files["pyodide.wasm"], cache });
  request("boot.bin");
  return worker;
}
