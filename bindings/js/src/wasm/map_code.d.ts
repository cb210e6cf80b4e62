// The build writes this script from map.wasm: see unpack.ts.
declare const code: string;
export default code;
