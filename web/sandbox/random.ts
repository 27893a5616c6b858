const golden = 0x9e3779b9;

/** Returns a generator of numbers from 0 up to 1. Only 32-bit arithmetic is used, so every engine agrees. */
export function seededRandom(seed: string): () => number {
  let counter = 0;
  let key = golden;
  for (let i = 0; i < seed.length; i++) {
    counter = mix(counter + seed.charCodeAt(i) + golden);
    key = mix(key ^ counter);
  }
  return () => {
    counter = (counter + golden) | 0;
    return (mix(mix(counter) ^ key) >>> 0) / 2 ** 32;
  };
}

/** Spreads each bit of a 32-bit number over all the others. */
function mix(bits: number): number {
  const once = Math.imul(bits ^ (bits >>> 16), 0x85ebca6b);
  const twice = Math.imul(once ^ (once >>> 13), 0xc2b2ae35);
  return twice ^ (twice >>> 16);
}
