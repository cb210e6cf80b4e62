import assert from "node:assert/strict";
import { buffer } from "node:stream/consumers";
import { after, test } from "node:test";
import { validateBytes } from "gltf-validator";
import { launch, PLAYGROUND, serve, Visit } from "./browser.mjs";
import { assertNear, ROOM, ROOM_VOLUME, TGA } from "./project.mjs";

const [server, browser] = await Promise.all([serve(PLAYGROUND), launch()]);
after(() => Promise.all([server.close(), browser.close()]));

const open = (t, options) => Visit.open(t, browser, server.url, options);
const WALL = [-1.5, 2.75, 3.4];
const scene = (...brushes) => JSON.stringify({ kerf: 1, brushes });

/** It runs in the page. */
function watchAudio() {
  globalThis.contexts = [];
  globalThis.AudioContext = class extends AudioContext {
    constructor() {
      super();
      globalThis.contexts.push(this);
    }
  };
}

const isSilent = () => globalThis.contexts.every(({ state }) => state === "closed");

/** How many colours a row through the middle of a fresh frame has. */
function countColours() {
  const { stage } = globalThis.playground;
  stage.draw();
  const gl = stage.renderer.getContext();
  const row = new Uint8Array(4 * gl.drawingBufferWidth);
  gl.readPixels(
    0,
    gl.drawingBufferHeight >> 1,
    gl.drawingBufferWidth,
    1,
    gl.RGBA,
    gl.UNSIGNED_BYTE,
    row,
  );
  return new Set(new Uint32Array(row.buffer)).size;
}

test("it opens lit, with shadows, and then draws nothing and plays nothing", async (t) => {
  const visit = await open(t, { before: watchAudio });
  const { page } = visit;
  const { frames } = await visit.state();
  await page.mouse.move(300, 300, { steps: 5 });
  await page.waitForTimeout(500);
  assert.equal((await visit.state()).frames, frames);
  assert.equal(await page.evaluate(() => globalThis.contexts.length), 0);
  assert.match(await page.textContent("#frame-cost"), /ms, now asleep/);
  assert.ok((await page.evaluate(countColours)) > 20);
  const shoot = async (shadowSize) => {
    await page.evaluate((size) => {
      globalThis.playground.stage.setDetail({ pixelRatio: 1, shadowSize: size });
      globalThis.playground.stage.draw();
    }, shadowSize);
    return page.evaluate(
      () => (globalThis.playground.stage.draw(), globalThis.playground.stage.canvas.toDataURL()),
    );
  };
  assert.notEqual(await shoot(1024), await shoot(0));
});

test("shots and the saw cut, parts fall and rest, and the work survives a reload", async (t) => {
  const visit = await open(t);
  const { page } = visit;
  const whole = await visit.state();
  await page.mouse.click(...(await visit.pixelOf(WALL)));
  const shot = await visit.state();
  assert.ok(shot.volume < whole.volume - 0.1);
  assert.match(await page.textContent("#edit-cost"), /^[\d.]+\sms/);
  await visit.press("Saw");
  await visit.drag(await visit.pixelOf([0.9, -1.6, 1.5]), await visit.pixelOf([2.3, -1.6, 0.9]));
  await visit.until(() => globalThis.playground.session.rubble?.parts[0]?.holder.position.z < 1.5);
  const sawn = await page.evaluate(
    () => globalThis.playground.session.solid.mesh.world.measure().volume,
  );
  assert.ok(sawn < shot.volume - 4);
  await page.keyboard.press("Control+z");
  assert.deepEqual((({ hash, parts }) => [hash, parts])(await visit.state()), [shot.hash, []]);
  await visit.press("Redo");
  assertNear((await visit.state()).volume, sawn);
  await visit.drag(await visit.pixelOf([4.3, -0.5, 1.1]), await visit.pixelOf([5.3, -0.5, 0.7]));
  const rested = await visit.state();
  assert.equal(rested.parts.length, 1);
  assert.ok(rested.parts[0] < 1.2 && rested.parts[0] > -1, `${rested.parts}`);
  await visit.until(() => globalThis.playground.store.isSaved);
  await page.reload();
  await visit.ready();
  const { volume, triangles } = await visit.state();
  assert.deepEqual([volume.toFixed(6), triangles], [rested.volume.toFixed(6), rested.triangles]);
});

test("the drill cuts and sounds, can be muted, and lets the device go", async (t) => {
  const visit = await open(t, { before: watchAudio });
  const { page } = visit;
  const whole = await visit.state();
  const drill = async (point) => {
    const before = await page.evaluate(() => globalThis.playground.session.items.length);
    await page.mouse.move(...(await visit.pixelOf(point)));
    await page.mouse.down();
    await visit.until(
      (count) => globalThis.playground.session.items[count]?.scale[2] > 0.9,
      before,
    );
  };
  await visit.press("Drill");
  await drill([-2, -3.5, 0]);
  await visit.until(() => globalThis.contexts[0]?.state === "running");
  await page.mouse.up();
  await visit.until(isSilent);
  assert.ok((await visit.state()).volume < whole.volume - 0.02);
  await visit.press("Undo");
  assert.equal((await visit.state()).hash, whole.hash);
  await visit.press("Mute");
  await drill([2, -3.5, 0]);
  await page.mouse.up();
  assert.equal(await page.evaluate(() => globalThis.contexts.length), 1);
});

test("shapes are added, dragged, reordered and undone", async (t) => {
  const visit = await open(t);
  const { page } = visit;
  const expectVolume = async (volume) => assertNear((await visit.state()).volume, volume, 1e-3);
  await visit.drop({ "a.json": scene({ id: "slab", box: [8, 8, 1] }) });
  await visit.press("Edit");
  await visit.press("+ Box");
  for (const axis of "XYZ") {
    await page.getByLabel(axis, { exact: true }).fill("0");
    await page.keyboard.press("Enter");
  }
  await expectVolume(64 + 1.125);
  await page.selectOption("#op", "subtract");
  await expectVolume(64 - 2.25);
  await visit.press("Earlier");
  await expectVolume(64);
  await visit.press("Undo");
  await expectVolume(64 - 2.25);
  const [middle, aside] = [await visit.pixelOf([0, 0, 0]), await visit.pixelOf([1, 0, 0])];
  const along = (pixels) =>
    middle.map(
      (value, k) =>
        value +
        (pixels * (aside[k] - value)) / Math.hypot(aside[0] - middle[0], aside[1] - middle[1]),
    );
  await visit.drag(along(55), along(110));
  const position = await page.evaluate(() => globalThis.playground.session.items[1].position);
  assert.ok(position[0] > 0.5 && position[1] === 0 && position[2] === 0, `${position}`);
  assert.equal(
    await page.evaluate(
      (at) => globalThis.playground.session.solid.mesh.world.contains(at),
      position,
    ),
    false,
  );
  await page.getByLabel("X", { exact: true }).fill("1e9");
  await page.keyboard.press("Enter");
  await expectVolume(64 - 2.25);
  assert.match(await page.textContent("#message"), /undone.*"Box"/);
  await visit.press("Dismiss");
  await page.mouse.click(...(await visit.pixelOf([-2.5, 0, 0.5])));
  assert.equal(await page.textContent('#list [aria-pressed="true"]'), "slab");
  await page.keyboard.press("Delete");
  await expectVolume(0);
});

test("files are opened and downloaded, and a bad one leaves the scene", async (t) => {
  const visit = await open(t);
  const { page } = visit;
  assert.match(await visit.drop({ "room.map": ROOM, "rock.tga": TGA }), /no image .*water/);
  assertNear((await visit.state()).volume, ROOM_VOLUME);
  const reds = await page.evaluate(() =>
    globalThis.playground.session.solid.mesh.material.map(({ name, map }) => [
      name,
      map.image.data[0],
    ]),
  );
  assert.deepEqual(reds, [["rock", 255]]);
  const markup = '<img src=x onerror="throw 1">';
  await visit.drop({
    "cut.json": scene(
      { id: markup, box: [2, 2, 2], material: "brick" },
      { op: "subtract", box: [1, 1, 4] },
    ),
  });
  await visit.press("Edit");
  assert.equal(await page.textContent("#list button"), markup);
  const downloads = {};
  for (const format of ["glb", "obj", "stl", "json"]) {
    const [download] = await Promise.all([
      page.waitForEvent("download"),
      page.selectOption("#download", format),
    ]);
    downloads[download.suggestedFilename()] = await buffer(await download.createReadStream());
  }
  assert.equal((await validateBytes(new Uint8Array(downloads["cut-cut.glb"]))).issues.numErrors, 0);
  for (const [name, bytes] of Object.entries(downloads)) {
    await visit.press("Reset");
    assert.equal(await visit.drop({ [name]: bytes }), "");
    assertNear((await visit.state()).volume, 6, 1e-3);
  }
  const { hash } = await visit.state();
  const bad = [
    ["a.map", ROOM.replace("-128 0 0", "-128 oops 0"), /a.map:5: .*oops/],
    ["a.json", "{", /JSON/],
    ["a.json", scene({ box: [1, 1] }), /box must be an array of 3/],
    ["a.json", scene({ mesh: "b.obj" }), /needs the model b.obj/],
    ["a.stl", downloads["cut-cut.stl"].subarray(0, 200), /cut short/],
    ["a.glb", downloads["cut-cut.glb"].subarray(0, 100), /could not be opened: ./],
    ["a.gltf", JSON.stringify({ asset: { version: "2.0" } }), /no triangles/],
    [`${markup}.obj`, "# nothing", /^<img src=x .*no triangles/],
    ["a.txt", "words", /no .map, scene/],
  ];
  for (const [name, bytes, cause] of bad) {
    assert.match(await visit.drop({ [name]: bytes }), cause);
    assert.equal((await visit.state()).hash, hash);
  }
  assert.equal(await page.locator("img").count(), 0);
  await page.setInputFiles("#files", {
    name: "picked.map",
    mimeType: "text/plain",
    buffer: Buffer.from(ROOM),
  });
  await visit.until(
    () =>
      globalThis.playground.session.solid.level.name === "picked" &&
      globalThis.playground.store.isSaved,
  );
  await page.reload();
  await visit.ready();
  assertNear((await visit.state()).volume, ROOM_VOLUME);
});

test("memory and resources are flat after 100 cycles of loading and clearing", async (t) => {
  const { page } = await open(t, { viewport: { width: 160, height: 120 } });
  const counts = await page.evaluate(
    async (files) => {
      const { playground, kerf } = globalThis;
      const { renderer } = playground.stage;
      const seen = [];
      for (let cycle = 1; cycle <= 110; cycle++) {
        await playground.open(
          files.map(([name, contents]) => [
            name,
            new File([contents.length ? contents : Uint8Array.from(Object.values(contents))], name),
          ]),
        );
        playground.stage.draw();
        document.querySelector("#reset").click();
        playground.stage.draw();
        if (cycle % 100 === 10) {
          seen.push({
            bytes: kerf.memoryBytes(),
            ...renderer.info.memory,
            programs: renderer.info.programs.length,
          });
        }
      }
      return seen;
    },
    [
      ["room.map", ROOM],
      ["rock.tga", { ...TGA }],
    ],
  );
  assert.ok(counts[0].textures > 0);
  assert.deepEqual(counts[1], counts[0]);
});

test("the keyboard alone turns the view and cuts, and a hidden tab draws nothing", async (t) => {
  const visit = await open(t);
  const { page } = visit;
  await visit.drop({ "a.json": scene({ box: [4, 4, 4] }) });
  const side = () => page.evaluate(() => globalThis.playground.stage.camera.position.x);
  const before = await side();
  await page.keyboard.down("ArrowLeft");
  await visit.until((x) => globalThis.playground.stage.camera.position.x !== x, before);
  await page.keyboard.up("ArrowLeft");
  await page.keyboard.press("Space");
  const { volume, frames } = await visit.state();
  assert.ok(volume < 63.8);
  const setHidden = (value) =>
    page.evaluate((hidden) => {
      Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
      document.dispatchEvent(new Event("visibilitychange"));
    }, value);
  await setHidden(true);
  await page.keyboard.press("Control+z");
  await page.waitForTimeout(300);
  assert.equal((await visit.state()).frames, frames);
  await setHidden(false);
  assertNear((await visit.state()).volume, 64);
});

test("on a phone all controls are on the screen, and a tap cuts", async (t) => {
  const visit = await open(t, {
    viewport: { width: 360, height: 640 },
    hasTouch: true,
    isMobile: true,
  });
  const whole = await visit.state();
  await visit.page.touchscreen.tap(...(await visit.pixelOf([0, -3.5, 0])));
  assert.ok((await visit.state()).volume < whole.volume);
  for (const mode of ["Edit", "Destroy"]) {
    await visit.page.getByRole("button", { name: mode, exact: true }).tap();
    for (const control of await visit.page
      .locator(":is(header, footer, #selected) :is(button, select, a):visible")
      .all()) {
      const { x, y, width, height } = await control.boundingBox();
      assert.ok(
        x >= 0 && y >= 0 && x + width <= 360 && y + height <= 640,
        await control.textContent(),
      );
    }
  }
});

test("it survives a lost context, and says so where there is no WebGL", async (t) => {
  const visit = await open(t);
  const { page } = visit;
  await page.evaluate(() => globalThis.playground.stage.renderer.forceContextLoss());
  await visit.until(() => /graphics away/.test(document.querySelector("#message").textContent));
  await page.evaluate(() => globalThis.playground.stage.renderer.forceContextRestore());
  await visit.until(() => document.querySelector("#message").hidden);
  await visit.settle();
  assert.ok((await page.evaluate(countColours)) > 20);
  const without = await open(t, {
    waits: false,
    before: () => (HTMLCanvasElement.prototype.getContext = () => null),
  });
  await without.until(() => /needs WebGL 2/.test(document.body.innerText));
});

test("under a sixfold throttle, quality steps down and stays", async (t) => {
  const before = () =>
    Object.defineProperties(navigator, {
      hardwareConcurrency: { value: 8 },
      deviceMemory: { value: 8 },
    });
  const visit = await open(t, { viewport: { width: 1280, height: 800 }, before });
  const { page } = visit;
  assert.match(await page.textContent("#quality"), /^high/);
  await (
    await page.context().newCDPSession(page)
  ).send("Emulation.setCPUThrottlingRate", { rate: 6 });
  await page.keyboard.down("ArrowLeft");
  await visit.until(() => globalThis.playground.loop.governor.decision.tier !== "high");
  assert.match(await page.textContent("#quality"), /missing their budget/);
  for (let second = 0; second < 8; second++) {
    await page.waitForTimeout(1000);
    assert.doesNotMatch(await page.textContent("#quality"), /^high/);
  }
});

test("the race times both libraries", async (t) => {
  const visit = await open(t, { path: "race.html", waits: false });
  await visit.press("Start the race");
  await visit.until(
    () => document.querySelector("tbody tr") || /stopped/.test(document.body.innerText),
  );
  assert.match(
    await visit.page.textContent("main"),
    /64 rooms with doorsKerf [\d.]+\sms.*Manifold [\d.]+\sms.* times/,
  );
});
