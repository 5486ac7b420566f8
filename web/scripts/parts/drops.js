import { toast } from "./states.js";

/** The whole window takes a drop, or a near miss would make the browser open the file. */
export function takeDrops(target, take, signal) {
  function handle(event) {
    const { types, items, files } = event.dataTransfer;
    if (!types.includes("Files")) return;
    event.preventDefault();
    target.toggleAttribute("data-over", event.type === "dragover");
    if (event.type !== "drop") return;
    const hasFolder = [...items].some((item) => item.webkitGetAsEntry()?.isDirectory);
    if (hasFolder) toast("A folder cannot be dropped. Pack it as a ZIP first.");
    else take([...files]);
  }
  for (const name of ["dragover", "dragleave", "drop"]) addEventListener(name, handle, { signal });
}
