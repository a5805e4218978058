/** The playground's state in the address. docs/formats.md describes it. */
import { batch, effect } from "@preact/signals-core";
import { demand, fragment, readAddress, writeAddress } from "../ui/address";
import { isSliderValue } from "../ui/slider";
import { decodePoints } from "./points";
import * as state from "./state";

const shown = (switches: state.Switches) => state.SWITCHES.filter((name) => switches[name]).join();

/** The lesson's section that the address points to, if any. */
let section = "";

function encode(): string {
  const [{ example, points }, tau, show] = [
    state.data.peek(),
    state.tau.peek(),
    shown(state.switches.peek()),
  ];
  const edited = points !== state.examples[example]?.points;
  if (
    !edited &&
    example === "fan" &&
    tau === state.openingTau &&
    show === shown(state.openingSwitches)
  )
    return section && `#${section}`;
  return fragment({
    data: example,
    tau: String(tau),
    show,
    ...(edited && { points: points.join() }),
    ...(section && { at: section }),
  });
}

function decode(fields: URLSearchParams) {
  const [example, tau] = [fields.get("data") ?? "", Number(fields.get("tau"))];
  const show = fields.get("show")?.split(",").filter(Boolean);
  const points = fields.get("points");
  demand(Object.hasOwn(state.examples, example), "it names an unknown example");
  demand(isSliderValue(tau), "its τ is not a step from 0.01 to 0.99");
  demand(
    show?.every((name) => name in state.openingSwitches),
    "it names an unknown switch",
  );
  return {
    data: points === null ? state.exampleData(example) : { example, points: decodePoints(points) },
    tau,
    switches: Object.fromEntries(state.SWITCHES.map((name) => [name, show?.includes(name)])),
    at: fields.get("at") ?? "",
  };
}

function follow(event?: Event): void {
  const anchor = document.getElementById(location.hash.slice(1));
  const opening = {
    data: state.exampleData("fan"),
    tau: state.openingTau,
    switches: state.openingSwitches,
    at: "",
  };
  const linked = readAddress(decode) ?? opening;
  section = anchor?.id ?? document.getElementById(linked.at)?.id ?? "";
  if (!anchor) {
    batch(() => {
      if (event)
        state.change(linked.data); // What was on the plot is one Undo away.
      else state.data.value = linked.data;
      state.tau.value = linked.tau;
      state.switches.value = linked.switches as state.Switches;
    });
    document.getElementById(section)?.scrollIntoView();
  }
  if (event) writeAddress(encode);
}

export function keepInAddress(): void {
  follow();
  addEventListener("hashchange", follow);
  let first = true;
  effect(() => {
    void [state.data.value, state.tau.value, state.switches.value];
    if (state.gesture.value) return;
    // Someone who is using the playground is sharing it, not the section that they last read.
    if (!first) section = "";
    first = false;
    writeAddress(encode);
  });
}
