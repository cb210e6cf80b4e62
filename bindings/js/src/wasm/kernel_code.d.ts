// The build writes this script from kernel.wasm: see unpack.ts.
declare const code: string;
export default code;
