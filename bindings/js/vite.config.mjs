// Joins tsc's modules into one small script for each entry, with what they share between them.
import { defineConfig } from "vite";

export default defineConfig({
  root: `${import.meta.dirname}/../../build/js`,
  logLevel: "warn",
  build: {
    lib: {
      entry: Object.fromEntries(
        ["index", "map", "pace", "three/index"].map((name) => [name, `modules/${name}.js`]),
      ),
      formats: ["es"],
    },
    outDir: "package/dist",
    emptyOutDir: false,
    target: "es2022",
    rolldownOptions: {
      external: ["three", "@bjorn3/browser_wasi_shim"],
      output: {
        entryFileNames: "[name].js",
        chunkFileNames: "[name].js",
        // Node prints the line that threw an error, so lines stay short.
        minify: { compress: true, mangle: true, codegen: { removeWhitespace: false } },
        keepNames: true,
      },
    },
  },
});
