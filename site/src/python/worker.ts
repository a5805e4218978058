/** Runs Python. The page hands over every byte, so this file works from any server or none. */
import { expose } from "comlink";
import { unzipSync } from "fflate";
import { loadPyodide, type PyodideAPI } from "pyodide";
// @ts-expect-error Emscripten's output has no types.
import createPyodideModule from "pyodide/pyodide.asm.mjs";
import { info } from "pyodide/pyodide-lock.json";

let pyodide: PyodideAPI;
let handle: (ticket: number, name: string, json: string, data?: ArrayBuffer) => string;

const api = {
  async boot(wasm: ArrayBuffer, stdlib: ArrayBuffer): Promise<void> {
    const headers = { "Content-Type": "application/wasm" };
    const files = [new Response(wasm, { headers }), new Response(stdlib)];
    // Pyodide asks for these two. With `fetch` replaced, the worker has no use for the network.
    globalThis.fetch = async (url) => files[String(url).endsWith(".wasm") ? 0 : 1] as Response;
    // If it cannot instantiate, as when memory is short, Pyodide would wait for ever.
    const instantiate = WebAssembly.instantiateStreaming;
    WebAssembly.instantiateStreaming = (...given) => {
      const instance = instantiate(...given);
      instance.catch(reportError);
      return instance;
    };
    const lockFileContents = JSON.stringify({ info, packages: {} });
    const indexURL = "file:///";
    pyodide = await loadPyodide({
      indexURL,
      packageBaseUrl: indexURL,
      createPyodideModule,
      lockFileContents,
    });
  },

  install(archive: ArrayBuffer): void {
    const home = pyodide.runPython("import site; site.getsitepackages()[0]");
    for (const [name, content] of Object.entries(unzipSync(new Uint8Array(archive)))) {
      const path = `${home}/${name}`;
      pyodide.FS.mkdirTree(path.slice(0, path.lastIndexOf("/")));
      pyodide.FS.writeFile(path, content);
    }
    pyodide.runPython("import importlib; importlib.invalidate_caches()");
  },

  start(): void {
    // Imports make many objects and no garbage, so collecting meanwhile only costs time.
    handle = pyodide.runPython(`
      import gc
      gc.disable()
      import lab.bridge.playground
      gc.freeze()
      gc.enable()
      lab.bridge.handle`);
  },

  request: (ticket: number, name: string, json: string, data?: ArrayBuffer): string =>
    handle(ticket, name, json, data),
};

export type PythonWorker = typeof api;
expose(api);
