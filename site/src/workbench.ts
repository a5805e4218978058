/** workbench.html */
import { runPython } from "./python/status";
import { linkPages } from "./ui/address";
import { bindSlider } from "./ui/slider";
import { setUpBayes } from "./workbench/bayes";
import { setUpData } from "./workbench/data-panel";
import { setUpExports } from "./workbench/exports";
import { setUpFindings } from "./workbench/findings";
import { setUpModel } from "./workbench/model-panel";
import { setUpPictures } from "./workbench/pictures";
import { setUpPredictions } from "./workbench/predict";
import { tau } from "./workbench/state";
import { keepWork } from "./workbench/storage";
import { keepInStep } from "./workbench/sync";

runPython();
bindSlider(tau);
setUpData();
setUpModel();
setUpPictures();
setUpFindings();
setUpPredictions();
setUpBayes();
setUpExports();
keepInStep();
keepWork();
linkPages();

// The address holds the model, so links within the page must leave it alone.
for (const link of document.querySelectorAll<HTMLAnchorElement>('a[href^="#"]'))
  link.onclick = (event) => {
    event.preventDefault();
    const target = document.getElementById(link.hash.slice(1));
    target?.scrollIntoView();
    target?.focus({ preventScroll: true });
  };
