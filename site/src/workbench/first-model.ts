/** The model that a table starts with, when it has just been read or read again. */
import type { TableSummary } from "./results";
import { blank, plainPredictor, type Settings } from "./settings";
import * as state from "./state";

const REMEMBERED = 10;
let earlier: { name: string; settings: Settings; table: TableSummary }[] = [];

const kind = (table: TableSummary, name: string) =>
  table.columns.find((column) => column.name === name)?.kind;

/** The latest model for a file of this name that still applies; or else a suggestion. */
export function settingsFor(
  { name }: state.Source,
  reading: Settings["reading"],
  table: TableSummary,
): Settings {
  const [settings, tau] = [state.settings.peek(), state.tau.peek()];
  const leaving = { name: state.source.peek().name, settings, table: state.table.peek() };
  earlier = [leaving, ...earlier].slice(0, REMEMBERED);
  const applies = ({ spec: { response, predictors, weights, cluster } }: Settings) =>
    [response, ...predictors.map((p) => p.name), weights, cluster].every(
      (column) => column === null || kind(table, column),
    );
  const found = earlier.find((work) => work.name === name && applies(work.settings));
  if (!found) {
    const [response = "", ...predictors] = table.suggestion;
    const spec = { ...blank.spec, response, predictors: predictors.map(plainPredictor) };
    return { ...blank, tau, reading, spec };
  }
  const predictors = found.settings.spec.predictors.map((p) =>
    kind(table, p.name) === kind(found.table, p.name) ? p : plainPredictor(p.name),
  );
  return { ...found.settings, tau, reading, spec: { ...found.settings.spec, predictors } };
}
