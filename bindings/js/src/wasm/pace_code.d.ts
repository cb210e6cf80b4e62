// The build writes this script from pace.wasm: see unpack.ts.
declare const code: string;
export default code;
