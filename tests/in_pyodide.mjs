// Run tests/core on the runtime that a built site ships. test_runtime.py starts this.
import { readdirSync, readFileSync, readSync, writeFileSync, writeSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { gunzipSync } from "node:zlib";

const [root, home, scratch, libraries, packages] = process.argv.slice(2);
const assets = join(root, "dist", "assets");
const pack = (name) => {
  const file = readdirSync(assets).find((found) => new RegExp(`^${name}-\\w+\\.bin$`).test(found));
  return gunzipSync(readFileSync(join(assets, file)));
};

writeFileSync(join(scratch, "stdlib.zip"), pack("stdlib"));
const { loadPyodide } = await import(pathToFileURL(join(home, "pyodide.mjs")));
const pyodide = await loadPyodide({
  stdLibURL: join(scratch, "stdlib.zip"),
  env: { PYTHONDONTWRITEBYTECODE: "1" },
  stdout: console.error,
});
const extractDir = pyodide.runPython("import site; site.getsitepackages()[0]");
for (const name of ["numpy", "app", "more-libraries", "more-app", "workbooks"])
  pyodide.unpackArchive(new Uint8Array(pack(name)), "zip", { extractDir });
for (const [name, folder] of Object.entries({ root, libraries, packages }))
  pyodide.mountNodeFS(`/${name}`, folder);

/** Node makes its pipes non-blocking. */
function patiently(transfer) {
  for (;;) {
    try {
      return transfer();
    } catch (error) {
      if (error.code !== "EAGAIN") throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 2);
    }
  }
}

// SciPy does not run here, so questions for HiGHS go to the parent process, a line each way.
pyodide.globals.set("ask_parent", (question) => {
  const line = Buffer.from(`${question}\n`);
  for (let sent = 0; sent < line.length; ) sent += patiently(() => writeSync(1, line, sent));
  const answer = Buffer.alloc(64);
  return Number(
    answer
      .subarray(
        0,
        patiently(() => readSync(0, answer)),
      )
      .toString(),
  );
});
process.exitCode = pyodide.runPython(readFileSync(join(root, "tests", "in_pyodide.py"), "utf8"));
