/** How many faces and points Draco data says it has, from the header of its bitstream, versions 2.0 to 2.2. */
export function dracoCounts(bytes: Uint8Array): { faces: number; points: number } {
  const [minor, isEdgebreaker, hasMetadata] = [bytes[6], bytes[8] === 1, bytes[10] >= 128];
  let at = 11;
  const varint = () => {
    let value = 0;
    for (let scale = 1, byte = 128; byte >= 128 && scale < 2 ** 35; scale *= 128) {
      byte = bytes[at++] ?? 0;
      value += (byte & 127) * scale;
    }
    return value;
  };
  const passName = () => {
    at += 1 + bytes[at];
  };
  /** Its entries, and then its named children, which are of the same form. */
  const passMetadata = () => {
    for (let left = 1; left > 0 && at < bytes.length; ) {
      for (let entries = varint(); entries > 0 && at < bytes.length; entries--) {
        passName();
        const size = varint();
        at += size;
      }
      left += varint() - 1;
      if (left > 0) passName();
    }
  };
  if (hasMetadata) {
    for (let attributes = varint(); attributes > 0 && at < bytes.length; attributes--) {
      varint();
      passMetadata();
    }
    passMetadata();
  }
  if (isEdgebreaker) {
    at++;
    if (minor < 2) varint();
    return { points: varint(), faces: varint() };
  }
  const word = () => [0, 8, 16, 24].reduce((sum, shift) => sum + (bytes[at++] ?? 0) * 2 ** shift, 0);
  const count = minor < 2 ? word : varint;
  return { faces: count(), points: count() };
}
