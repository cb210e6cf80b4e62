// embed.mjs MODULE SCRIPT: writes a .wasm file as the script that src/wasm/unpack.ts reads.
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";

const compiled = new URL("../../build/js/modules/wasm/unpack.js", import.meta.url);
/** @type {typeof import("./src/wasm/unpack.js")} */
const { STREAM_COUNT, walkModule } = await import(compiled.href);

const [module, script] = process.argv.slice(2);
const bytes = readFileSync(module);
/** @type {number[][]} */
const streams = Array.from({ length: STREAM_COUNT }, () => []);
let used = 0;
walkModule(bytes.length, (stream) => {
  streams[stream].push(bytes[used]);
  return bytes[used++];
});
const lengths = new Uint8Array(Uint32Array.from(streams, (stream) => stream.length).buffer);
writeFileSync(`${module}.split`, Buffer.concat([lengths, Uint8Array.from(streams.flat())]));
const packed = execFileSync("zopfli", ["-c", "--i5", `${module}.split`]);
writeFileSync(script, `export default "${packed.toString("base64")}";\n`);
