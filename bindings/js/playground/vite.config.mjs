import { defineConfig } from "vite";

const here = import.meta.dirname;

export default defineConfig({
  root: here,
  base: "./",
  logLevel: "error",
  worker: { format: "es" },
  preview: { host: "127.0.0.1" },
  build: {
    outDir: `${here}/../../../build/playground`,
    emptyOutDir: true,
    target: "es2022",
    license: { fileName: "licences.txt" },
    rolldownOptions: { input: [`${here}/index.html`, `${here}/race.html`] },
  },
});
