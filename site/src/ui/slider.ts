/** The τ slider, which both pages have. */
import { effect, type Signal } from "@preact/signals-core";
import { flushAddress } from "./address";
import { byId } from "./dom";

export const isSliderValue = (tau: unknown): tau is number =>
  typeof tau === "number" && tau >= 0.01 && tau <= 0.99 && Math.round(tau * 100) / 100 === tau;

export function bindSlider(tau: Signal<number>): void {
  const input = byId<HTMLInputElement>("tau");
  input.addEventListener("input", () => {
    tau.value = input.valueAsNumber;
  });
  input.addEventListener("pointerup", flushAddress);
  effect(() => {
    input.value = String(tau.value);
    byId("tau-value").textContent = tau.value.toFixed(2);
    byId("slider").style.setProperty("--t", input.value);
  });
}
