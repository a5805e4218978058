/**
 * Where work is kept. A model on example data lives in the address. The user's own file, and their
 * choices for it, live in this browser's storage and never enter a link.
 */
import { effect, signal } from "@preact/signals-core";
import { clear, createStore, delMany, get, keys, set, setMany } from "idb-keyval";
import { decodePoints, pointsCsv } from "../playground/points";
import { demand, fragment, readAddress, tabMemory, VERSION, writeAddress } from "../ui/address";
import { notify } from "../ui/dom";
import {
  blank,
  exampleSettings,
  examples,
  isSettings,
  plainPredictor,
  type Settings,
} from "./settings";
import * as state from "./state";
import { open, report } from "./sync";

interface Work<S = state.Source> {
  source: S;
  settings: Settings;
}

/** The user's own work. Looking at an example does not discard it. */
export const own = signal<Work<state.OwnFile> | null>(null);

const store = createStore("quantile-lab", "workbench");
const FILES_KEPT = 3; // Each tab may have its own.
let savedFile = "";
let warned = "";
let forgotten = "";

/** Newest first, since an id starts with the time. */
const savedIds = async () =>
  (await keys<string>(store))
    .flatMap((key) => (key.startsWith("file ") ? [key.slice(5)] : []))
    .sort()
    .reverse();

async function save({ source, settings }: Work<state.OwnFile>): Promise<void> {
  const [key, choices] = [`settings ${source.id}`, { v: VERSION, settings }];
  try {
    if (savedFile === source.id) return await set(key, choices, store);
    if (warned === source.id) return;
    savedFile = source.id;
    tabMemory("file", source.id);
    const file = { v: VERSION, name: source.name, content: source.content };
    await setMany(
      [
        [`file ${source.id}`, file],
        [key, choices],
      ],
      store,
    );
    const old = (await savedIds()).filter((id) => id !== source.id).slice(FILES_KEPT - 1);
    await delMany(
      old.flatMap((id) => [`file ${id}`, `settings ${id}`]),
      store,
    );
  } catch {
    savedFile = "";
    warned = source.id;
    notify(
      "The browser's storage is full or blocked, so this work will not survive a reload. It is safe while this tab stays open; export what you need.",
    );
  }
}

async function restore(): Promise<Work<state.OwnFile> | null> {
  try {
    const ids = await savedIds();
    const id = ids.find((one) => one === tabMemory("file")) ?? ids[0];
    if (!id) return null;
    const file = await get(`file ${id}`, store);
    const { settings } = (await get(`settings ${id}`, store)) ?? {};
    if (file.v !== VERSION || !isSettings(settings)) {
      notify(
        "The saved work comes from a newer version, or is damaged. It has been left as it is.",
      );
      return null;
    }
    savedFile = id;
    tabMemory("file", id);
    return {
      source: { kind: "file", id, name: file.name, content: file.content },
      settings,
    };
  } catch {
    return null; // Storage is blocked. `save` says so if there is ever something to lose.
  }
}

/** Storage is cleared first, since that must work even when Python does not. */
export async function forget(): Promise<void> {
  const wasSaved = savedFile;
  forgotten = own.peek()?.source.id ?? "";
  own.value = null;
  savedFile = "";
  try {
    await clear(store);
    notify("Your file and your choices are gone from this browser.", "done");
  } catch {
    if (wasSaved)
      notify("The browser would not clear its storage. Clear this site's data in its settings.");
  }
  if (state.source.peek().kind === "file" || document.body.matches(".restoring"))
    await openExample(state.openingSource.name);
}

/** Each example's settings as the user last had them, during this visit. */
const visited = new Map<string, Settings>();

export const openExample = (name: string) =>
  resume({
    source: { kind: "example", name },
    settings: visited.get(name) ?? exampleSettings(name),
  });

export const resume = ({ source, settings }: Work) =>
  open(source, settings.reading, () => settings).catch(report);

function decode(fields: URLSearchParams): Work {
  const [name, text] = [fields.get("data") ?? "", fields.get("model")];
  demand(name === "points" || Object.hasOwn(examples, name), "it names an unknown example");
  const line = {
    ...blank,
    tau: Number(fields.get("tau") ?? blank.tau),
    spec: {
      ...blank.spec,
      response: "y",
      predictors: [plainPredictor("x")],
      taus: [0.1, 0.5, 0.9],
    },
  };
  const settings = text ? JSON.parse(text) : name === "points" ? line : exampleSettings(name);
  demand(isSettings(settings), "its model is damaged");
  if (name !== "points") return { source: { kind: "example", name }, settings };
  const points = decodePoints(fields.get("points") ?? "");
  return {
    source: {
      kind: "points",
      name: "points.csv",
      points: points.join(),
      content: pointsCsv(points),
    },
    settings,
  };
}

function encode(): string {
  const [source, model] = [state.source.peek(), JSON.stringify(state.settings.peek())];
  const untouched =
    source.name === state.openingSource.name && model === JSON.stringify(state.openingSettings);
  if (source.kind === "file" || (untouched && !own.peek())) return "";
  return fragment(
    source.kind === "points"
      ? { data: "points", points: source.points, model }
      : { data: source.name, model },
  );
}

export async function keepWork(): Promise<void> {
  const linked = readAddress(decode);
  if (linked) document.body.classList.add("restoring");
  own.value = await restore();
  const first = linked ?? own.value;
  if (first) {
    // The picture that the build drew is of other work, so it is hidden until this is ready.
    document.body.classList.add("restoring");
    await resume(first);
    document.body.classList.remove("restoring");
  }
  addEventListener("hashchange", () => {
    const next = readAddress(decode);
    if (next) resume(next);
  });

  let timer = 0;
  let unsaved: Work<state.OwnFile> | null = null;
  const flush = () => {
    if (unsaved && own.peek()) save(unsaved);
    unsaved = null;
  };
  addEventListener("pagehide", flush);
  effect(() => {
    const [source, settings] = [state.source.value, state.settings.value];
    void own.value;
    writeAddress(encode);
    if (source.kind === "example") visited.set(source.name, settings);
    if (source.kind !== "file" || source.id === forgotten || own.peek()?.settings === settings)
      return;
    const dragging = own.peek()?.source === source && own.peek()?.settings.tau !== settings.tau;
    own.value = unsaved = { source, settings };
    clearTimeout(timer);
    if (dragging) timer = setTimeout(flush, 100);
    else flush();
  });
}
