/** Everything that the user chooses, as it is stored in links and in the browser (docs/formats.md). */
import { embedded } from "../ui/dom";
import { isSliderValue } from "../ui/slider";

type Check<T> = (value: unknown) => value is T;
type Checked<C> = C extends Check<infer T> ? T : never;

const text: Check<string> = (v) => typeof v === "string";
const flag: Check<boolean> = (v) => typeof v === "boolean";
const number: Check<number> = (v): v is number => Number.isFinite(v);
const whole =
  (low: number, high: number) =>
  (v: unknown): v is number =>
    Number.isInteger(v) && (v as number) >= low && (v as number) <= high;
const oneOf =
  <const T>(...options: T[]) =>
  (v: unknown): v is T =>
    options.includes(v as T);
const optional =
  <T>(check: Check<T>) =>
  (v: unknown): v is T | null =>
    v === null || check(v);
const list =
  <T>(check: Check<T>) =>
  (v: unknown): v is T[] =>
    Array.isArray(v) && v.length <= 2000 && v.every(check);
const pair = (v: unknown): v is [string, string] => list(text)(v) && v.length === 2;
const record =
  <S extends Record<string, Check<unknown>>>(shape: S) =>
  (v: unknown): v is { [K in keyof S]: Checked<S[K]> } =>
    typeof v === "object" &&
    v !== null &&
    Object.keys(v).length === Object.keys(shape).length &&
    Object.entries(shape).every(([key, check]) => check((v as Record<string, unknown>)[key]));

export const MOST_PIECES = 30;
export const DRAWS = [500, 1000, 4000, 16000];

export const isSettings = record({
  tau: isSliderValue,
  reading: record({
    sheet: optional(text),
    header: optional(whole(0, 1e6)),
    separator: optional(text),
    decimal: optional(text),
    encoding: optional(text),
    types: list(pair),
  }),
  spec: record({
    response: text,
    logResponse: flag,
    predictors: list(
      record({
        name: text,
        form: oneOf("plain", "log", "spline", "category"),
        pieces: whole(2, MOST_PIECES),
        baseline: optional(text),
      }),
    ),
    interactions: list(pair),
    weights: optional(text),
    cluster: optional(text),
    penalty: number,
    taus: list(number),
    method: optional(oneOf("bootstrap", "refit", "nid", "kernel")),
    level: number,
    bandLevel: number,
  }),
  view: record({
    x: optional(text),
    split: optional(text),
    across: optional(text),
    deep: optional(text),
    band: oneOf("none", "line", "cases"),
    meanPlanes: flag,
    page: whole(0, 1000),
    case: list(pair),
  }),
  beliefs: record({
    term: optional(text),
    priors: list(record({ term: text, mean: number, sd: number })),
    rows: optional(whole(1, 1e9)),
    draws: oneOf(...DRAWS),
    raw: flag,
  }),
});

export type Settings = Checked<typeof isSettings>;
export type Spec = Settings["spec"];
export type Predictor = Spec["predictors"][number];
export type Prior = Settings["beliefs"]["priors"][number];

export interface Example {
  label: string;
  credit: string;
  units: Record<string, string>;
  spec: Partial<Spec>;
  tau?: number;
  offer?: Prior;
}

export const { blank, examples } = embedded<{ blank: Settings; examples: Record<string, Example> }>(
  "catalogue",
);

export const exampleSettings = (name: string): Settings => ({
  ...blank,
  tau: examples[name]?.tau ?? blank.tau,
  spec: { ...blank.spec, ...examples[name]?.spec },
});

export const plainPredictor = (name: string): Predictor => ({
  name,
  form: "plain",
  pieces: 4,
  baseline: null,
});

/** The pairs, with `key` set to `value`. Column names are unsafe as the keys of an object. */
export const withPair = (
  pairs: [string, string][],
  key: string,
  value: string,
): [string, string][] => [...pairs.filter(([other]) => other !== key), [key, value]];
