// Bytes as the text of a <script>, 13 bits to two characters. Base 64 would add 45 kB to a game.

/** The digits run from `"` to `|`. Without `!` and `}` they spell no comment and no blank. */
const ZERO = 34;
const BASE = 91;
const BITS = 13;

export function toText(bytes: Uint8Array): string {
  const digits: number[] = [];
  let [pending, count] = [0, 0];
  // Two more bytes push out the last bits. The stream inside knows where it ends.
  for (const byte of [...bytes, 0, 0]) {
    pending |= byte << count;
    count += 8;
    if (count < BITS) continue;
    const value = pending % 2 ** BITS;
    digits.push(ZERO + (value % BASE), ZERO + Math.floor(value / BASE));
    [pending, count] = [pending >> BITS, count - BITS];
  }
  return new TextDecoder().decode(Uint8Array.from(digits));
}

export function toBytes(text: string): Uint8Array {
  const bytes = new Uint8Array(Math.floor((text.length * BITS) / 16));
  let [pending, count, length] = [0, 0, 0];
  for (let at = 0; at < text.length; at += 2) {
    pending |= (text.charCodeAt(at) - ZERO + (text.charCodeAt(at + 1) - ZERO) * BASE) << count;
    for (count += BITS; count >= 8; count -= 8) {
      bytes[length++] = pending;
      pending >>= 8;
    }
  }
  return bytes;
}
