// What a vocabulary says of a tag.

import { h } from "../dom.js";
import { webAddress } from "../words.js";

/** Its notation and URI, if it has them. */
export function subjectLine({ uri, notation }) {
  const href = webAddress(uri)?.href;
  const address = href ? h("a", { href, target: "_blank", rel: "noopener noreferrer" }, uri) : uri;
  return (
    Boolean(uri || notation) &&
    h("p.muted.small.subject", notation && h("span.badge", notation), " ", address)
  );
}
