/** The buttons, the switches, the thumbnails and the table of points. */
import { effect, signal } from "@preact/signals-core";
import { html, nothing } from "lit-html";
import { live } from "lit-html/directives/live.js";
import { saveImage } from "../plot/chart";
import type { Point } from "../plot/scene";
import { ask, unlessInterrupted } from "../python/client";
import { copyLink, fragment } from "../ui/address";
import { byId, download, field, mount, notify } from "../ui/dom";
import { shifted } from "./keyboard";
import { LARGEST, pointsCsv } from "./points";
import * as state from "./state";

async function resample(): Promise<void> {
  const before = state.data.value;
  const seed = Math.floor(Math.random() * 2 ** 31);
  const points = await ask<Point[]>("playground.sample", { example: before.example, seed });
  if (state.data.value === before) state.setPoints(points);
}

function button(id: string, act: () => unknown, enabled: () => unknown = () => true): void {
  const element = byId<HTMLButtonElement>(id);
  element.onclick = () => void act();
  effect(() => {
    element.disabled = !enabled();
  });
}

export function setUpControls(): void {
  const { data, past, future, selected } = state;
  const any = () => data.value.points.length;
  button(
    "undo",
    () => state.travel(past, future),
    () => past.value.length,
  );
  button(
    "redo",
    () => state.travel(future, past),
    () => future.value.length,
  );
  button(
    "remove",
    () => state.removePoint(selected.value),
    () => selected.value !== null,
  );
  button("clear", () => state.setPoints([]), any);
  button(
    "resample",
    () => resample().catch(unlessInterrupted),
    () => data.value.example !== "engel",
  );
  button("save-image", () => saveImage(byId("plot"), "quantile-lines"));
  button("save-points", () => download("points.csv", pointsCsv(data.value.points)), any);
  button("copy-link", copyLink);
  button(
    "to-workbench",
    () =>
      location.assign(
        `workbench.html${fragment({ data: "points", points: data.value.points.join(), tau: String(state.tau.value) })}`,
      ),
    any,
  );

  for (const thumbnail of document.querySelectorAll<HTMLElement>("[data-example]")) {
    const name = thumbnail.dataset.example ?? "";
    thumbnail.onclick = () => state.change(state.exampleData(name));
    effect(() => thumbnail.setAttribute("aria-pressed", String(data.value.example === name)));
  }
  for (const name of state.SWITCHES) {
    const box = byId<HTMLInputElement>(`show-${name}`);
    box.onchange = () => {
      state.switches.value = { ...state.switches.value, [name]: box.checked };
    };
    effect(() => {
      box.checked = state.switches.value[name];
    });
  }
  setUpTable();
}

function setUpTable(): void {
  const details = byId<HTMLDetailsElement>("points");
  const open = signal(false);
  details.ontoggle = () => {
    open.value = details.open;
  };
  const input = (point: Point, index: number, axis: 0 | 1) => {
    const edit = (event: Event) => {
      const value = field(event).valueAsNumber;
      if (Math.abs(value) <= LARGEST)
        return state.movePoint(index, axis ? [point[0], value] : [value, point[1]]);
      field(event).value = String(point[axis]);
      notify("A point needs a number between minus one billion and one billion.");
    };
    return html`<td><input type="number" step="any" aria-label="${"xy"[axis]} of point ${index + 1}"
      .value=${live(String(point[axis]))} @change=${edit}></td>`;
  };
  mount("points-table", () => {
    if (!open.value) return nothing;
    const rows = (state.gesture.value ?? state.data.value).points.map(
      (
        point,
        index,
      ) => html`<tr><th scope="row">${index + 1}</th>${input(point, index, 0)}${input(point, index, 1)}
        <td><button class="quiet" aria-label="Remove point ${index + 1}" @click=${() => state.removePoint(index)}>Remove</button></td></tr>`,
    );
    return html`<div class="scroll"><table>
        <thead><tr><th>Point</th><th>x</th><th>y</th><td></td></tr></thead><tbody>${rows}</tbody>
      </table></div>
      <button @click=${() => state.addPoint(shifted(undefined, [0, 0]))}>Add a point</button>`;
  });
}
