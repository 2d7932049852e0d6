// Chooses which plot of tracks is shown.
(() => {
  const selector = byId("tracks");
  if (!selector) return;
  selector.onchange = () => view.showTracks(selector.value);
  view.watch(({ height }) => {
    selector.value = height;
    for (const plot of document.querySelectorAll("[data-height]")) plot.hidden = plot.dataset.height !== height;
  });
})();
