import { h } from "../dom.js";

/** A bar for a share from 0 to 1. Its number always stands beside it as text. */
export const meter = (share) =>
  h("span.meter", { "--share": Math.min(share, 1), "aria-hidden": true });
