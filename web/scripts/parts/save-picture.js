// Saves a graph as a file that looks the same without the page's styles.

import { download, h, set, svg } from "../dom.js";

const STYLES = [
  ...["fill", "fill-opacity", "opacity", "text-anchor", "font-family", "font-size", "font-weight"],
  ...["stroke", "stroke-width", "stroke-opacity", "stroke-dasharray", "stroke-linecap"],
];
const MARGIN = 24;

export async function savePicture(picture, name) {
  const copy = standalone(picture);
  // XML cannot hold most control characters, though a tag can.
  const text = new XMLSerializer().serializeToString(copy).replace(/[\0-\x08\v\f\x0e-\x1f]/g, " ");
  const file = new Blob([text], { type: "image/svg+xml" });
  download(name.endsWith(".svg") ? file : await asPng(file), name);
}

function standalone(picture) {
  const originals = [...picture.querySelectorAll("*")];
  const copies = originals.map((element) => {
    const copy = svg(element.localName);
    for (const { name, value } of element.attributes) {
      if (name !== "style" && name !== "class") copy.setAttribute(name, value);
    }
    const style = getComputedStyle(element);
    for (const name of STYLES) {
      copy.setAttribute(name, style.getPropertyValue(name).replace(/calc\(([^)]*)\)/g, "$1"));
    }
    if (!element.firstElementChild) copy.textContent = element.textContent;
    return copy;
  });
  const drawn = picture.getBBox();
  const box = {
    x: drawn.x - MARGIN,
    y: drawn.y - MARGIN,
    width: Math.ceil(drawn.width + 2 * MARGIN),
    height: Math.ceil(drawn.height + 2 * MARGIN),
  };
  const fill = getComputedStyle(picture.closest(".card")).backgroundColor;
  const root = svg("svg", svg("rect", { ...box, fill }));
  const copyOf = new Map(originals.map((element, index) => [element, copies[index]]));
  for (const [element, copy] of copyOf) (copyOf.get(element.parentNode) ?? root).append(copy);
  return set(root, { viewBox: Object.values(box).join(" "), width: box.width, height: box.height });
}

async function asPng(file) {
  const image = h("img", { src: URL.createObjectURL(file) });
  await image.decode();
  const canvas = h("canvas", { width: 2 * image.width, height: 2 * image.height });
  canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
  URL.revokeObjectURL(image.src);
  return new Promise((resolve) => canvas.toBlob(resolve));
}
