// Pans and zooms a picture.

import { set } from "../dom.js";

const [LEAST_SCALE, LEGIBLE_SCALE, FITTED_SCALE, MOST_SCALE] = [0.15, 0.8, 1.2, 3];
const MARGIN = 32;
const GLIDE_MS = 260;
const CLICK_SLIP = 5; // how many pixels a pointer may move in a click

/** `onMove` hears where the user has moved the camera to. */
export function camera(picture, onMove, signal) {
  let at = null; // { x, y } is the point in the middle
  let [dragged, animation] = [0, 0];
  const grips = new Map(); // the last event of each pointer that is down

  function look(wanted) {
    at = { ...wanted, scale: clamped(wanted.scale) };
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

  /** Zooms about one point of the window, and moves what is there to another. */
  function pull(from, to, factor) {
    const box = picture.getBoundingClientRect();
    const middle = { x: box.left + box.width / 2, y: box.top + box.height / 2 };
    const scale = clamped(at.scale * factor);
    const moved = (axis) =>
      at[axis] + (from[axis] - middle[axis]) / at.scale - (to[axis] - middle[axis]) / scale;
    cancelAnimationFrame(animation);
    look({ x: moved("x"), y: moved("y"), scale });
  }

  function drag(event) {
    if (!at || !grips.has(event.pointerId)) return;
    const before = hold([...grips.values()]);
    grips.set(event.pointerId, event);
    const after = hold([...grips.values()]);
    dragged += Math.hypot(after.x - before.x, after.y - before.y);
    pull(before, after, after.spread / before.spread);
  }

  function release(event) {
    if (grips.delete(event.pointerId) && dragged > CLICK_SLIP) onMove(at);
  }

  function moveTo(place) {
    glide(place);
    onMove(place);
  }

  set(picture, {
    onpointerdown: (event) => {
      if (event.button) return;
      if (!grips.size) dragged = 0;
      grips.set(event.pointerId, event);
    },
    onwheel: (event) => {
      if (!at || !event.ctrlKey) return; // A pinch on a touchpad comes with Ctrl.
      event.preventDefault();
      pull(event, event, event.deltaY < 0 ? 1.08 : 1 / 1.08);
      onMove(at);
    },
  });
  const endsDrag = (event) => dragged > CLICK_SLIP && event.stopPropagation();
  picture.addEventListener("click", endsDrag, { capture: true });
  addEventListener("pointermove", drag, { signal });
  for (const name of ["pointerup", "pointercancel"]) addEventListener(name, release, { signal });
  addEventListener("resize", () => at && look(at), { signal });

  return {
    look,
    frame,
    fit: () => moveTo(whole()),
    zoom: (factor) => at && moveTo({ ...at, scale: clamped(at.scale * factor) }),
  };
}

const clamped = (scale) => Math.min(Math.max(scale, LEAST_SCALE), MOST_SCALE);

/** The point between one or two pointers, and how far apart they are. */
function hold([one, other = one]) {
  const spread = Math.hypot(one.x - other.x, one.y - other.y) || 1;
  return { x: (one.x + other.x) / 2, y: (one.y + other.y) / 2, spread };
}
