// The tags that are never suggested. The chips show only what the server has stored.

import { get, send } from "../api.js";
import { fill, h } from "../dom.js";
import { load } from "../parts/states.js";
import { tagBox } from "../parts/tag-box.js";
import { without } from "../words.js";

export function neverList() {
  const list = h("div");
  load(list, async () => editor((await get("never")).never));
  return [h("p.muted", "Posts keep these tags, but tagrec will not offer them."), list];
}

function editor(never) {
  const trouble = h("div.row.tight", { role: "alert" });
  let saving = Promise.resolve();

  async function save(change) {
    try {
      ({ never } = await send("PATCH", "never", change));
      box.show(never);
      fill(trouble);
    } catch (error) {
      const tags = [...change.add, ...change.remove].join(", ");
      fill(
        trouble,
        h("p.error.small.grow", `The change to “${tags}” was not saved. ${error.message}`),
        h("button.small", { onclick: () => enqueue(change) }, "Try again"),
      );
    }
  }

  const enqueue = (change) => (saving = saving.then(() => save(change)));
  const box = tagBox(() => {
    enqueue({ add: without(box.tags(), never), remove: without(never, box.tags()) });
    box.show(never);
  }, "A tag never to suggest");
  box.show(never);
  return h("div.stack.tight", box.element, trouble);
}
