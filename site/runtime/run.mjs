// Run a Python script in stock Pyodide: node run.mjs PYODIDE_FOLDER SCRIPT NAME=FOLDER...
// Each folder is mounted at /NAME.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

const [home, script, ...mounts] = process.argv.slice(2);
const { loadPyodide } = await import(pathToFileURL(join(home, "pyodide.mjs")));
// Level 2 leaves docstrings and assertions out of whatever is compiled.
const pyodide = await loadPyodide({ env: { PYTHONDONTWRITEBYTECODE: "1", PYTHONOPTIMIZE: "2" } });
for (const mount of mounts) {
  const [, name, folder] = mount.match(/^(\w+)=(.*)$/);
  pyodide.mountNodeFS(`/${name}`, folder);
}
try {
  pyodide.runPython(readFileSync(script, "utf8"));
} catch (error) {
  console.error(error.message);
  process.exit(1);
}
