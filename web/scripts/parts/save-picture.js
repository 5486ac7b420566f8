// Saves a graph as a file that looks the same without the page's styles.

import { download, fill, h, svg } from "../dom.js";

const STYLES = [
  ...["fill", "fill-opacity", "opacity", "text-anchor", "font-family", "font-size", "font-weight"],
  ...["stroke", "stroke-width", "stroke-opacity", "stroke-dasharray", "stroke-linecap"],
];
const MARGIN = 24;
const [KEY_WIDTH, KEY_HEIGHT] = [130, 20];

export async function savePicture(picture, name) {
  const copy = standalone(picture);
  // XML cannot hold most control characters, though a tag can.
  const text = new XMLSerializer().serializeToString(copy).replace(/[\0-\x08\v\f\x0e-\x1f]/g, " ");
  const file = new Blob([text], { type: "image/svg+xml" });
  download(name.endsWith(".svg") ? file : await asPng(file), name);
}

function standalone(picture) {
  const card = picture.closest(".card");
  const drawn = picture.getBBox();
  const width = Math.max(drawn.width, 2 * KEY_WIDTH);
  const key = legend(card, drawn.x, drawn.y + drawn.height + MARGIN, width);
  const box = {
    x: drawn.x - MARGIN,
    y: drawn.y - MARGIN,
    width: Math.ceil(width + 2 * MARGIN),
    height: Math.ceil(drawn.height + key.height + 2.5 * MARGIN),
  };
  return svg(
    "svg",
    { viewBox: Object.values(box).join(" "), width: box.width, height: box.height },
    svg("rect", { ...box, fill: getComputedStyle(card).backgroundColor }),
    [...picture.children].map(styledCopy),
    key.items,
  );
}

function styledCopy(element) {
  const copy = svg(element.localName);
  for (const { name, value } of element.attributes) {
    if (name !== "style" && name !== "class") copy.setAttribute(name, value);
  }
  const style = getComputedStyle(element);
  for (const name of STYLES) {
    copy.setAttribute(name, style.getPropertyValue(name).replace(/calc\(([^)]*)\)/g, "$1"));
  }
  return fill(
    copy,
    element.firstElementChild ? [...element.children].map(styledCopy) : element.textContent,
  );
}

/** The marks and lines that the card explains, in rows. */
function legend(card, left, top, width) {
  const perRow = Math.floor(width / KEY_WIDTH);
  const samples = [...card.querySelectorAll(".mark"), ...card.querySelectorAll(".sample")];
  const items = samples.map((sample, index) => {
    const place = [
      left + (index % perRow) * KEY_WIDTH,
      top + Math.floor(index / perRow) * KEY_HEIGHT,
    ];
    const { color, fontFamily, backgroundColor, borderRadius } = getComputedStyle(sample);
    const rx = borderRadius.endsWith("%") ? 6 : 3;
    return svg(
      "g",
      { transform: `translate(${place})` },
      sample.firstChild
        ? styledCopy(sample.firstChild)
        : svg("rect", { x: 18, y: -2, width: 12, height: 12, rx, fill: backgroundColor }),
      svg(
        "text",
        { x: 36, y: 8, fill: color, "font-family": fontFamily, "font-size": 12 },
        sample.parentNode.textContent,
      ),
    );
  });
  return { items, height: Math.ceil(samples.length / perRow) * KEY_HEIGHT };
}

async function asPng(file) {
  const image = h("img", { src: URL.createObjectURL(file) });
  await image.decode();
  const canvas = h("canvas", { width: 2 * image.width, height: 2 * image.height });
  canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
  URL.revokeObjectURL(image.src);
  return new Promise((resolve) => canvas.toBlob(resolve));
}
