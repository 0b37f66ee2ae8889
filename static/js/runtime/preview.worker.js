// The preview: turntax.core on MicroPython. It gets its files first, and questions may follow before it is ready.
import { loadMicroPython } from "micropython";

const STEPS_PER_COLLECTION = 3;
const wasm = Promise.withResolvers();
const core = Promise.withResolvers();
let newCatalog = {}; // the sections that Python has not been given yet

/** The files of a bundle from site/preview.py, as [path, content]. */
async function unpacked(bundle) {
  const stream = new Response(bundle).body.pipeThrough(new DecompressionStream("gzip"));
  const bytes = new Uint8Array(await new Response(stream).arrayBuffer());
  let start = bytes.indexOf("\n".charCodeAt(0)) + 1;
  const index = JSON.parse(new TextDecoder().decode(bytes.subarray(0, start)));
  return index.map(([name, size]) => [`/lib/${name}`, bytes.subarray(start, (start += size))]);
}

const fail = (error) => postMessage({ failure: String(error) });

function instantiateWasm(imports, receive) {
  wasm.promise.then((bytes) => WebAssembly.instantiate(bytes, imports)).then(({ instance }) => receive(instance), fail);
}

/** Resolves with the function that answers a message. */
async function start() {
  const loading = loadMicroPython({ instantiateWasm, heapsize: 4 << 20 });
  const [python, files] = await Promise.all([loading, core.promise.then(unpacked)]);
  for (const folder of new Set(files.map(([path]) => path.slice(0, path.lastIndexOf("/"))))) python.FS.mkdirTree(folder);
  for (const [path, bytecode] of files) python.FS.writeFile(path, bytecode, { canOwn: true });
  const program = python.pyimport("preview_program");
  let ready = false;
  return (message) => {
    // Apart from the message, and in sections, because MicroPython is slow to read long JSON.
    for (const [name, rows] of Object.entries(newCatalog)) program.offer(name, JSON.stringify(rows));
    newCatalog = {};
    postMessage({ answer: JSON.parse(program.answer(JSON.stringify(message))) });
    if (!ready) postMessage({ ready: (ready = true) });
    // This only asks: it happens as the call ends. It costs as much as half a step of a drag, so those share one.
    if (!message.brief || message.id % STEPS_PER_COLLECTION === 0) program.gc.collect();
  };
}

const started = start();
onmessage = ({ data: { file, bytes, catalog, ...message } }) => {
  if (file) ({ "micropython.wasm": wasm, "core.dat": core })[file].resolve(bytes);
  if (catalog) newCatalog = JSON.parse(catalog);
  if (message.id) started.then((respond) => respond(message)).catch(fail);
};
