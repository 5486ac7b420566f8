// Pans and zooms a picture.

import { set } from "../dom.js";

const [LEAST_SCALE, LEGIBLE_SCALE, FITTED_SCALE, MOST_SCALE] = [0.15, 0.8, 1.2, 3];
const MARGIN = 32;
const GLIDE_MS = 260;

export function camera(picture, signal) {
  let at = null; // { x, y } is the point in the middle
  let [grip, dragged, animation] = [null, 0, 0];

  function look(wanted) {
    at = wanted;
    const [width, height] = [picture.clientWidth / at.scale, picture.clientHeight / at.scale];
    set(picture, { viewBox: [at.x - width / 2, at.y - height / 2, width, height].join(" ") });
  }

  function glide(to) {
    cancelAnimationFrame(animation);
    if (!at || matchMedia("(prefers-reduced-motion: reduce)").matches) return look(to);
    const [from, began] = [at, performance.now()];
    const step = () => {
      const done = Math.min((performance.now() - began) / GLIDE_MS, 1);
      const between = (name) => from[name] + (to[name] - from[name]) * (1 - (1 - done) ** 3);
      look({ x: between("x"), y: between("y"), scale: between("scale") });
      if (done < 1) animation = requestAnimationFrame(step);
    };
    step();
  }

  function whole() {
    const { x, y, width, height } = picture.getBBox();
    const fits = Math.min(
      picture.clientWidth / (width + MARGIN),
      picture.clientHeight / (height + MARGIN),
    );
    return {
      x: x + width / 2,
      y: y + height / 2,
      scale: Math.max(Math.min(fits, FITTED_SCALE), LEAST_SCALE),
    };
  }

  /** Shows everything if that can be read, and else the part around a node. */
  function frame(node) {
    const all = whole();
    if (all.scale >= LEGIBLE_SCALE || !node) return glide(all);
    const { width, height } = picture.getBBox();
    // As near to the node as can be without showing empty space past the picture's side.
    const towards = (wanted, middle, length, room) => {
      const slack = Math.max(length + MARGIN - room / LEGIBLE_SCALE, 0) / 2;
      return Math.min(Math.max(wanted, middle - slack), middle + slack);
    };
    const x = towards(node.x, all.x, width, picture.clientWidth);
    glide({ x, y: towards(node.y, all.y, height, picture.clientHeight), scale: LEGIBLE_SCALE });
  }

  const scaled = (factor) => ({
    ...at,
    scale: Math.min(Math.max(at.scale * factor, LEAST_SCALE), MOST_SCALE),
  });

  function drag(event) {
    if (!grip || !at || !event.isPrimary) return;
    const [across, down] = [event.clientX - grip.clientX, event.clientY - grip.clientY];
    dragged += Math.hypot(across, down);
    grip = event;
    look({ ...at, x: at.x - across / at.scale, y: at.y - down / at.scale });
  }

  set(picture, {
    onpointerdown: (event) => ([grip, dragged] = [event, 0]),
    onwheel: (event) => {
      if (!at || !event.ctrlKey) return; // A pinch on a touchpad comes with Ctrl.
      event.preventDefault();
      look(scaled(event.deltaY < 0 ? 1.08 : 1 / 1.08));
    },
  });
  addEventListener("pointermove", drag, { signal });
  for (const name of ["pointerup", "pointercancel"])
    addEventListener(name, () => (grip = null), { signal });
  addEventListener("resize", () => at && look(at), { signal });

  return {
    frame,
    fit: () => glide(whole()),
    zoom: (factor) => at && glide(scaled(factor)),
    wasDragged: () => dragged > 5,
  };
}
