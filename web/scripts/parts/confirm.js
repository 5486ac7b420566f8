import { h } from "../dom.js";

/** Asks before a step that cannot be undone. */
export function confirm(title, text, verb) {
  return new Promise((resolve) => {
    const onclose = () => {
      dialog.remove();
      resolve(dialog.returnValue === "yes");
    };
    const dialog = h(
      "dialog.card.stack",
      { "aria-label": title, onclose },
      h("h2", title),
      h("p", text),
      h(
        "div.row.end",
        h("button", { onclick: () => dialog.close() }, "Cancel"),
        h("button.danger", { onclick: () => dialog.close("yes") }, verb),
      ),
    );
    document.body.append(dialog);
    dialog.showModal();
  });
}
