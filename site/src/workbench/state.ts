/** The workbench's state: what the user chose, and the latest that Python said about it. */
import { batch, computed, type Signal, signal } from "@preact/signals-core";
import { embedded } from "../ui/dom";
import type { Frame, ModelSummary, Points, TableSummary } from "./results";
import { blank, exampleSettings, type Settings } from "./settings";

export type Source =
  | { kind: "example"; name: string }
  | { kind: "points"; name: string; points: string; content: Blob }
  | { kind: "file"; name: string; id: string; content: Blob };
export type OwnFile = Extract<Source, { kind: "file" }>;

export const openingSource: Source = { kind: "example", name: "insurance" };
export const openingSettings = exampleSettings("insurance");

export const source = signal<Source>(openingSource);
export const tau = signal(blank.tau);
export const reading = signal(blank.reading);
export const spec = signal(openingSettings.spec);
export const view = signal(blank.view);
export const beliefs = signal(blank.beliefs);

export const settings = computed(
  (): Settings => ({
    tau: tau.value,
    reading: reading.value,
    spec: spec.value,
    view: view.value,
    beliefs: beliefs.value,
  }),
);

export function adopt(next: Settings): void {
  batch(() => {
    tau.value = next.tau;
    reading.value = next.reading;
    spec.value = next.spec;
    view.value = next.view;
    beliefs.value = next.beliefs;
  });
}

export function edit<T>(target: Signal<T>, change: Partial<T>): void {
  target.value = { ...target.value, ...change };
}

const opening = embedded<{
  table: TableSummary;
  model: ModelSummary;
  points: Points;
  frame: Frame;
}>("opening");
export const table = signal(opening.table);
export const model = signal(opening.model);
/** The table that `model` was fitted to. */
export const modelTable = signal(opening.table);
export const points = signal(opening.points);

/** What a part of the frame was computed for. */
export interface Revision {
  tau: number;
  spec: Settings["spec"];
  view: Settings["view"];
  cases: Blob | null;
}
/** The file of cases to predict. */
export const casesFile = signal<Blob | null>(null);
export const casesProblem = signal("");
export const revision = computed(
  (): Revision => ({ tau: tau.value, spec: spec.value, view: view.value, cases: casesFile.value }),
);
/** The build worked out every part in full for this one. */
export const openingRevision = revision.peek();

type Parts = { [Name in keyof Frame]: Signal<{ value: Frame[Name]; revision: Revision } | null> };
export const parts = Object.fromEntries(
  Object.entries(opening.frame).map(([name, value]) => [
    name,
    signal({ value, revision: openingRevision }),
  ]),
) as Parts;
export const PART_NAMES = Object.keys(parts) as (keyof Frame)[];

/** Why the chosen model cannot be fitted. */
export const problem = signal("");
