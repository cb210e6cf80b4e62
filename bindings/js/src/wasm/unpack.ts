// A module travels inside a script, so that it needs nothing of a server, a bundler or Node.
//
// Its bytes are first split into streams, one for each kind of operand, as compressors of machine code
// do. Like then lies next to like, and gzip makes it 15% smaller. The script has the streams' lengths
// and the streams, gzipped and in base64. embed.mjs packs it with the same walk that unpacks it here.

const [OTHER, OPCODE, LABEL, FUNCTION, LOCAL_READ, LOCAL_WRITE, OFFSET, INTEGER, LONG] =
  Array(9).keys();
export const STREAM_COUNT = 9;
const CODE_SECTION = 10;

/**
 * Goes through a module of `size` bytes in order. `take` is told each byte's stream, and returns that
 * byte. Operands that this takes for opcodes only make the streams less tidy, and lose nothing.
 */
export function walkModule(size: number, take: (stream: number) => number): void {
  let at = 0;
  const byte = (stream: number): number => (at < size ? (at++, take(stream)) : 0);
  const bytes = (stream: number, count: number): void => {
    for (const end = Math.min(at + count, size); at < end;) {
      byte(stream);
    }
  };
  const leb128 = (stream: number): number => {
    let value = 0;
    for (let scale = 1, last = 128; last & 128; scale *= 128) {
      last = byte(stream);
      value += (last & 127) * scale;
    }
    return value;
  };
  const address = (): number => leb128(OPCODE) + leb128(OFFSET);

  function vectorOperands(code: number): void {
    if (code <= 11 || (code >= 84 && code <= 93)) {
      address(); // loads and stores.
    } else if (code <= 13) {
      bytes(LONG, 16); // v128.const, i8x16.shuffle
    }
    const hasLane = (code >= 21 && code <= 34) || (code >= 84 && code <= 91);
    bytes(OPCODE, Number(hasLane));
  }

  function instruction(): void {
    const opcode = byte(OPCODE);
    if (opcode >= 0x28 && opcode <= 0x3e) {
      address();
      return;
    }
    switch (opcode) {
      case 0x0c: // br
      case 0x0d: // br_if
        return void leb128(LABEL);
      case 0x10: // call
        return void leb128(FUNCTION);
      case 0x20: // local.get
        return void leb128(LOCAL_READ);
      case 0x21: // local.set
      case 0x22: // local.tee
        return void leb128(LOCAL_WRITE);
      case 0x41: // i32.const
        return void leb128(INTEGER);
      case 0x42: // i64.const
        return void leb128(LONG);
      case 0x43: // f32.const
      case 0x44: // f64.const
        return bytes(LONG, opcode === 0x43 ? 4 : 8);
      case 0x0e: // br_table
        return bytes(LABEL, leb128(LABEL) + 1);
      case 0x02: // block
      case 0x03: // loop
      case 0x04: // if
      case 0x11: // call_indirect
      case 0xfc: // saturating conversions, and bulk memory
        return bytes(OPCODE, 1);
      case 0xfd:
        return vectorOperands(leb128(OPCODE));
    }
  }

  for (bytes(OTHER, 8); at < size;) {
    const [section, length] = [byte(OTHER), leb128(OTHER)];
    if (section !== CODE_SECTION) {
      bytes(OTHER, length);
      continue;
    }
    for (let functions = leb128(OTHER); functions > 0; functions--) {
      const end = Math.min(leb128(OTHER) + at, size);
      for (let kinds = leb128(OTHER); kinds > 0; kinds--) {
        leb128(OTHER); // so many locals
        byte(OTHER); // of this type
      }
      while (at < end) {
        instruction();
      }
    }
  }
}

export async function unpack(code: string): Promise<WebAssembly.Module> {
  const text = atob(code);
  const packed = new Uint8Array(text.length).map((_, i) => text.charCodeAt(i));
  const stream = new Blob([packed]).stream().pipeThrough(new DecompressionStream("gzip"));
  const buffer = await new Response(stream).arrayBuffer();
  const streams = new Uint8Array(buffer, 4 * STREAM_COUNT);
  const lengths = new Uint32Array(buffer, 0, STREAM_COUNT);
  const next = lengths.map((_, i) => lengths.subarray(0, i).reduce((a, b) => a + b, 0));
  const module = new Uint8Array(streams.length);
  let used = 0;
  walkModule(module.length, (from) => (module[used++] = streams[next[from]++]));
  return WebAssembly.compile(module);
}
