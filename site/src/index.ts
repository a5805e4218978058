/** index.html: the playground, and the lesson under it. */
import { watchFigures } from "./lesson/figure";
import { setUpControls } from "./playground/controls";
import { keepFitted } from "./playground/fits";
import { listenToKeys } from "./playground/keyboard";
import { keepInAddress } from "./playground/link";
import { listenToPointer } from "./playground/pointer";
import { setUpReplay } from "./playground/replay";
import { tau } from "./playground/state";
import { showPlayground } from "./playground/view";
import { runPython } from "./python/status";
import { linkPages } from "./ui/address";
import { byId } from "./ui/dom";
import { bindSlider } from "./ui/slider";

document.body.classList.toggle("embedded", new URLSearchParams(location.search).has("embed"));
runPython();
keepInAddress();
linkPages();
bindSlider(tau);
keepFitted();
showPlayground();
listenToPointer(byId("plot"));
listenToKeys(byId("plot"));
setUpControls();
setUpReplay();
watchFigures();
