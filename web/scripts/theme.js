// Light or dark. This is no module, so that it runs before the first paint.
{
  const root = document.documentElement;
  root.dataset.theme = localStorage.getItem("tagrec-theme") ?? "";

  document.addEventListener("click", (event) => {
    if (!event.target.closest("#theme")) return;
    const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
    const wanted = (root.dataset.theme || system) === "dark" ? "light" : "dark";
    root.dataset.theme = wanted === system ? "" : wanted;
    localStorage.setItem("tagrec-theme", root.dataset.theme);
  });
}
