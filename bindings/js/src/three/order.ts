/**
 * A longest increasing subsequence of distinct numbers, by patience sorting. Of brushes that have
 * been reordered, these can stay, and so as few as possible are moved.
 */
export function longestIncreasing(numbers: readonly number[]): Set<number> {
  const ends: number[] = []; // the least last number of a subsequence of each length
  const previous = new Map<number, number | undefined>();
  for (const number of numbers) {
    let [low, high] = [0, ends.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      [low, high] = ends[middle] < number ? [middle + 1, high] : [low, middle];
    }
    previous.set(number, ends[low - 1]);
    ends[low] = number;
  }
  const found = new Set<number>();
  for (let number = ends.at(-1); number !== undefined; number = previous.get(number)) {
    found.add(number);
  }
  return found;
}
