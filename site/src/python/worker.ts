/** Runs Python. The page hands over every byte, so this file works from any server or none. */
import { expose } from "comlink";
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
    const lockFileContents = JSON.stringify({ info, packages: {} });
    const indexURL = "file:///";
    pyodide = await loadPyodide({ indexURL, packageBaseUrl: indexURL, createPyodideModule, lockFileContents });
  },

  install(archive: ArrayBuffer): void {
    const extractDir = pyodide.runPython("__import__('site').getsitepackages()[0]");
    pyodide.unpackArchive(archive, "zip", { extractDir });
    pyodide.runPython("__import__('importlib').invalidate_caches()");
  },

  start(): void {
    handle = pyodide.pyimport("lab.bridge").handle;
  },

  request: (ticket: number, name: string, json: string, data?: ArrayBuffer): string =>
    handle(ticket, name, json, data),
};

export type PythonWorker = typeof api;
expose(api);
