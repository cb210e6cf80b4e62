import { loadKerf } from "kerf-csg";
import { loadPace } from "kerf-csg/pace";
import { causeOf, element, onClick, say } from "./page.js";
import { Playground } from "./playground.js";
import { Stage } from "./stage.js";
import { Store } from "./store.js";

async function start(): Promise<void> {
  const canvas = element<HTMLCanvasElement>("#view");
  const context = canvas.getContext("webgl2", { antialias: true });
  if (!context) {
    throw new Error(
      "it needs WebGL 2, which this browser does not offer. The race works without it",
    );
  }
  const store = new Store((error) => say(`Your work will not survive a reload: ${causeOf(error)}`));
  const [kerf, stored] = await Promise.all([loadKerf(), store.load(), loadPace()]);
  // For the browser's console, and for the tests.
  Object.assign(globalThis, {
    kerf,
    playground: new Playground(new Stage(canvas, context), store, stored),
  });
}

onClick("#message button", () => say());
start().catch((error) => {
  document.body.classList.add("is-broken");
  say(`The playground cannot start: ${causeOf(error)}.`);
});
