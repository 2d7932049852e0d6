// Chooses which plot of tracks is shown.
(() => {
  const selector = byId("tracks");
  const options = [...selector.options];
  selector.onchange = () => view.change("#plots", { height: selector.value });
  view.watch(["height"], () => {
    const chosen = options.find((it) => it.value === view.get("height")) ?? options.find((it) => it.defaultSelected);
    selector.value = chosen?.value;
    for (const plot of document.querySelectorAll("[data-height]")) plot.hidden = plot.dataset.height !== chosen?.value;
  });
})();
