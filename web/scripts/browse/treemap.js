// A squarified treemap (Bruls, Huizing and van Wijk): rectangles whose areas follow their sizes.

const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);

/** A { x, y, width, height } within `room` for each size. Falling sizes give the squarest. */
export function treemap(sizes, room) {
  if (!sizes.length) return [];
  const { x, y, width, height } = room;
  const isWide = width >= height;
  const [long, short] = isWide ? [width, height] : [height, width];

  // The next few sizes make a strip along the short side, for as long as they get squarer.
  const thickness = (strip) => (long * sum(strip)) / sum(sizes);
  const lengths = (strip) => strip.map((size) => (short * size) / sum(strip));
  const worstRatio = (strip) =>
    Math.max(...lengths(strip).flatMap((l) => [l / thickness(strip), thickness(strip) / l]));
  let count = 1;
  const first = (many) => sizes.slice(0, many);
  while (count < sizes.length && worstRatio(first(count + 1)) <= worstRatio(first(count))) count++;

  const thick = thickness(first(count));
  const boxes = lengths(first(count)).map((length, index, all) => {
    const start = sum(all.slice(0, index));
    return isWide
      ? { x, y: y + start, width: thick, height: length }
      : { x: x + start, y, width: length, height: thick };
  });
  const rest = isWide
    ? { x: x + thick, y, width: width - thick, height }
    : { x, y: y + thick, width, height: height - thick };
  return [...boxes, ...treemap(sizes.slice(count), rest)];
}
