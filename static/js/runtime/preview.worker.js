// The preview: turntax.core on MicroPython. It gets its files first, and questions may follow before it is ready.
import { loadMicroPython } from "micropython";

const STEPS_PER_COLLECTION = 6;
const wasm = Promise.withResolvers();
const core = Promise.withResolvers();
let newCatalog; // until Python has been given it

const unzipped = (bytes) => new Response(new Response(bytes).body.pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();
const fail = (error) => postMessage({ failure: String(error) });

function instantiateWasm(imports, receive) {
  wasm.promise.then((bytes) => WebAssembly.instantiate(bytes, imports)).then(({ instance }) => receive(instance), fail);
}

/** Resolves with the function that answers a message. */
async function start() {
  const loading = loadMicroPython({ instantiateWasm, heapsize: 4 << 20 });
  const [python, bundle] = await Promise.all([loading, core.promise.then(unzipped)]);
  python.FS.writeFile("/preview_files.mpy", new Uint8Array(bundle), { canOwn: true });
  python.pyimport("preview_files"); // which mounts the rest of the bundle
  const program = python.pyimport("preview_program");
  let ready = false;
  return (message) => {
    // Apart from the message, and a section at a time, because MicroPython is slow to read long JSON.
    const sections = newCatalog;
    if (sections) program.offer((name) => JSON.stringify(sections[name]));
    newCatalog = null;
    postMessage({ answer: program.answer(JSON.stringify(message)) });
    if (!ready) postMessage({ ready: (ready = true) });
    // This only asks: it happens as the call ends. It costs as much as a step of a drag, so those share one.
    if (!message.brief || message.id % STEPS_PER_COLLECTION === 0) program.gc.collect();
  };
}

const started = start();
onmessage = ({ data: { file, bytes, catalog, ...message } }) => {
  if (file) ({ "micropython.wasm": wasm, "core.dat": core })[file].resolve(bytes);
  if (catalog) newCatalog = JSON.parse(catalog);
  if (message.id) started.then((respond) => respond(message)).catch(fail);
};
