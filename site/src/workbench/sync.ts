/** Keeps the worker's table and model, and the results on the page, in step with the state. */
import { batch, computed, effect, type Signal, signal, untracked } from "@preact/signals-core";
import { ask, Interrupted, loadWorkbooks, oneAtATime, Refusal, ready } from "../python/client";
import { loadPack, unpack } from "../python/packs";
import { notify } from "../ui/dom";
import type { Frame, ModelSummary, Points, TableSummary } from "./results";
import { examples, type Settings, type Spec } from "./settings";
import * as state from "./state";
import { Task } from "./task";

export const loading = new Task();
export const fitting = new Task();
export const deepening = new Task();

/** The model that the worker holds. It is null while there is none, as after a restart. */
export const fitted = signal<Spec | null>(null);
let held: {
  asked?: state.Revision;
  table?: TableSummary;
  tried?: Spec;
  points?: string;
  cases?: Blob | null;
} = {};

export function report(error: unknown): void {
  if (error instanceof Refusal) notify(error.message);
  else if (!(error instanceof Interrupted)) throw error;
}

export async function contentOf(source: state.Source): Promise<Blob> {
  if (source.kind !== "example") return source.content;
  const bytes = await unpack(loadPack(`data-${source.name}`)).catch((error) => {
    throw new Refusal(error.message);
  });
  return new Blob([bytes]);
}

/** A file's bytes, with the worker made ready to read them. */
export async function prepared(content: Blob): Promise<ArrayBuffer> {
  const data = await content.slice(0, 4096).arrayBuffer();
  if (await ask("workbench.needs_workbooks", {}, { data })) await loadWorkbooks();
  return content.arrayBuffer();
}

/** The latest read, while it is under way. */
const opening = signal<{ source: state.Source; reading: Settings["reading"] } | null>(null);

/** How the user wants the present table read, which runs ahead of how it has been read. */
export const wantedReading = computed(() =>
  opening.value?.source === state.source.value ? opening.value.reading : state.reading.value,
);

/** Read a table. Nothing changes unless that succeeds; then `choose` gives the settings for it. */
export async function open(
  source: state.Source,
  reading: Settings["reading"],
  choose: (table: TableSummary) => Settings,
): Promise<void> {
  const signal = loading.begin();
  const label = `Reading ${examples[source.name]?.label ?? source.name}`;
  loading.progress.value = { label, share: 0 };
  const mine = { source, reading };
  opening.value = mine;
  try {
    const units = source.kind === "example" ? examples[source.name]?.units : {};
    const data = await prepared(await contentOf(source));
    const table = await loading.ask<TableSummary>(
      label,
      "read",
      { reading, units },
      { data, signal },
    );
    held = { table };
    fitting.cancel();
    batch(() => {
      if (source !== state.source.peek()) state.casesFile.value = null;
      fitted.value = null;
      state.adopt(choose(table));
      state.source.value = source;
      state.table.value = table;
    });
  } finally {
    if (opening.peek() === mine) opening.value = null;
    if (!signal.aborted) loading.progress.value = null;
    sync();
  }
}

const inView = new Set<keyof Frame>(["lines"]);
let settled = true;

async function refit(spec: Spec): Promise<void> {
  held = { table: held.table as TableSummary, tried: spec };
  fitted.value = null;
  deepening.cancel();
  const mine = held;
  try {
    if (!spec.response)
      throw new Refusal("This table has no column of numbers to model. Check how it was read.");
    const model = await fitting.ask<ModelSummary>("Fitting", "fit", { spec });
    if (held !== mine) return;
    batch(() => {
      state.model.value = model;
      state.modelTable.value = state.table.peek();
      state.problem.value = "";
      deepening.stopped.value = false;
      fitted.value = spec;
    });
  } catch (error) {
    if (error instanceof Refusal) state.problem.value = error.message;
    else throw error;
  }
}

/** Ask for these parts of the frame, with the points too if the view has changed. */
export async function refresh(names: (keyof Frame)[]): Promise<void> {
  const [revision, mine] = [state.revision.peek(), held];
  const { tau, view } = revision;
  if (fitted.peek() !== revision.spec || revision === state.openingRevision) return;
  const layout = JSON.stringify([view.x, view.split, view.across, view.deep]);
  const moved = layout !== held.points;
  const wanted = [...new Set([...names, ...(moved ? (["lines", "planes"] as const) : [])])];
  try {
    const [points, frame] = await Promise.all([
      moved ? ask<Points>("workbench.points", { view }) : null,
      ask<Partial<Frame>>("workbench.frame", { tau, view, parts: wanted }),
    ]);
    if (held !== mine) return;
    held.points = layout;
    batch(() => {
      if (points) state.points.value = points;
      for (const name of wanted)
        (state.parts[name] as Signal<unknown>).value = { value: frame[name], revision };
    });
  } catch (error) {
    if (held === mine) throw error;
  }
}

async function loadCases(file: Blob | null): Promise<void> {
  held.cases = file;
  state.casesProblem.value = "";
  if (!file) return ask("workbench.drop_cases", {});
  try {
    await fitting.ask("Reading the cases", "read_cases", {}, { data: await prepared(file) });
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    state.casesProblem.value = error.message;
  }
}

async function catchUp(): Promise<void> {
  if (!ready.peek()) return;
  if (!held.table) {
    // If this read fails or is cancelled, the user's next change tries it again.
    if (opening.peek() || held.asked === state.revision.peek()) return;
    held.asked = state.revision.peek();
    return open(state.source.peek(), state.reading.peek(), () => state.settings.peek());
  }
  if (held.tried !== state.spec.peek()) await refit(state.spec.peek());
  if (fitted.peek() && (held.cases ?? null) !== state.casesFile.peek())
    await loadCases(state.casesFile.peek()).catch(report);
  await refresh([...inView]);
  if (settled) await refresh(state.PART_NAMES.filter((name) => !inView.has(name)));
}

export const sync = oneAtATime(() => catchUp().catch(report));

export function fitAgain(): void {
  delete held.tried;
  sync();
}

/** Work out the intervals and the rest; `all` is false for only what the tables need. */
export async function deepen(all = true): Promise<void> {
  let due = 0;
  const progress = (_: number, news: string | null) => {
    if (!news || performance.now() < due) return;
    due = performance.now() + 250;
    sync();
  };
  await deepening.ask(
    "Working out intervals",
    "deepen",
    { tau: state.tau.peek(), everything: all },
    { progress },
  );
  sync();
}

export function keepInStep(): void {
  const watcher = new IntersectionObserver((entries) => {
    for (const { target, isIntersecting } of entries)
      for (const name of ((target as HTMLElement).dataset.parts ?? "").split(
        " ",
      ) as (keyof Frame)[])
        inView[isIntersecting ? "add" : "delete"](name);
  });
  for (const section of document.querySelectorAll("[data-parts]")) watcher.observe(section);

  effect(() => {
    if (ready.value) return;
    held = {};
    fitted.value = null;
  });

  // While the slider moves, only what is in view is computed. The rest follows when it rests.
  let rest = 0;
  effect(() => {
    void [state.revision.value, ready.value, fitted.value];
    settled = false;
    clearTimeout(rest);
    untracked(() => {
      if (held.tried !== state.spec.value) fitting.cancel();
      deepening.cancel();
      sync();
    });
    rest = setTimeout(() => {
      settled = true;
      sync();
      if (fitted.peek() && !deepening.stopped.peek()) deepen().catch(report);
    }, 160);
  });
}
