// Times one scenario for each name that it is sent, off the page's thread.
const loading = import("../../../bench/js/race.mjs");

addEventListener("message", async ({ data: name }: MessageEvent<string>) => {
  try {
    const { timeKerf, timeManifold } = await loading;
    postMessage({ Kerf: timeKerf(name), Manifold: timeManifold(name) });
  } catch (error) {
    postMessage({ failure: `${error}` });
  }
});
