import { h } from "../dom.js";
import { browseLink } from "../route.js";
import { plural } from "../words.js";

/** Tags as links into Browse, each sized by its place among the counts of `all`. */
export function cloud(tags, all = tags) {
  const roots = all.map(({ posts }) => Math.sqrt(posts));
  const [least, most] = [Math.min(...roots), Math.max(...roots)];
  const item = ({ name, posts }) => {
    const size = (Math.sqrt(posts) - least) / (most - least || 1);
    const href = browseLink("tag", name);
    return h("li", h("a", { href, title: plural(posts, "post"), "--size": size }, name));
  };
  return h("ul.cloud", tags.map(item));
}
