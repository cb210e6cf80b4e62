// Serves folders on the loopback address, and drives Debian's Chromium.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { chromium } from "playwright-core";
import { preview } from "vite";
import { ROOT } from "./project.mjs";

export async function serve(folder, plugins = []) {
  const settings = {
    root: folder,
    build: { outDir: "." },
    configFile: false,
    plugins,
    appType: "mpa",
  };
  const server = await preview({
    ...settings,
    logLevel: "error",
    preview: { host: "127.0.0.1", port: 0 },
  });
  return { url: server.resolvedUrls.local[0], close: () => server.close() };
}

export function launch(...flags) {
  return chromium.launch({
    executablePath: execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim(),
    args: ["--use-angle=swiftshader", "--enable-unsafe-swiftshader", "--disable-quic", ...flags],
  });
}

/** The playground in a page of its own, which fails the test at an error or a foreign request. */
export class Visit {
  static async open(test, browser, url, { before, waits = true, path = "", ...options } = {}) {
    const context = await browser.newContext({ viewport: { width: 800, height: 560 }, ...options });
    const page = await context.newPage();
    const faults = [];
    page.setDefaultTimeout(180000);
    page.on("pageerror", (error) => faults.push(error.stack));
    context.on("request", (request) => {
      if (
        !request.url().replace("blob:", "").startsWith(url) &&
        !request.url().startsWith("data:")
      ) {
        faults.push(`it asked for ${request.url()}`);
      }
    });
    test.after(async () => {
      await context.close();
      assert.deepEqual(faults, []);
    });
    if (before) {
      await page.addInitScript(before);
    }
    await page.goto(url + path);
    const visit = new Visit(page);
    if (waits) {
      await visit.ready();
    }
    return visit;
  }

  constructor(page) {
    this.page = page;
  }

  async ready() {
    await this.until(() => globalThis.playground);
    await this.page.evaluate(() => globalThis.playground.physics);
    await this.settle();
  }

  /** Playwright's own form of this needs eval, which the page's policy forbids. */
  async until(holds, argument) {
    for (
      const end = Date.now() + 180000;
      !(await this.page.evaluate(`!!(${holds})(${JSON.stringify(argument)})`));
    ) {
      assert.ok(Date.now() < end, `it never held: ${holds}`);
      await this.page.waitForTimeout(30);
    }
  }

  settle() {
    return this.until(() => globalThis.playground.loop.isIdle);
  }

  /** Once the page is asleep. */
  async state() {
    await this.settle();
    return this.page.evaluate(() => {
      const { session, loop } = globalThis.playground;
      return {
        ...session.solid.mesh.world.measure(),
        level: session.solid.level.name,
        parts: (session.rubble?.parts ?? []).map(({ holder }) => holder.position.z),
        frames: loop.frameCount,
      };
    });
  }

  /** Where a point, in metres, is on the screen. */
  pixelOf(point) {
    return this.page.evaluate((at) => {
      const { camera } = globalThis.playground.stage;
      const { x, y } = camera.position.clone().fromArray(at).project(camera);
      return [((x + 1) * innerWidth) / 2, ((1 - y) * innerHeight) / 2];
    }, point);
  }

  async drag([x, y], [toX, toY]) {
    await this.page.mouse.move(x, y);
    await this.page.mouse.down();
    await this.page.mouse.move(toX, toY, { steps: 3 });
    await this.page.mouse.up();
  }

  press(name) {
    return this.page.getByRole("button", { name, exact: true }).click();
  }

  /** As a drop on the page. `files` has the contents by name. Returns the page's message. */
  async drop(files) {
    const list = Object.entries(files).map(([name, bytes]) => [
      name,
      Buffer.from(bytes).toString("base64"),
    ]);
    await this.page.evaluate(async (given) => {
      const { playground } = globalThis;
      const dataTransfer = new DataTransfer();
      for (const [name, text] of given) {
        dataTransfer.items.add(
          new File([Uint8Array.from(atob(text), (c) => c.charCodeAt(0))], name),
        );
      }
      await new Promise((resolve) => {
        playground.open = (dropped) =>
          Object.getPrototypeOf(playground).open.call(playground, dropped).then(resolve);
        document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
      });
    }, list);
    return this.page.textContent("#message span");
  }
}

export const PLAYGROUND = `${ROOT}/build/playground`;
