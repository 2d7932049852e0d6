// Names in the title what the address is about, and opens a link there.
(() => {
  const TITLE = document.title;
  const SUBJECTS = [
    { key: "board", section: "#census", name: () => boardName(view.board()), answer: () => byId("bites") },
    {
      key: "position",
      section: "#position",
      name: explorer.name,
      answer: () => (explorer.isMistaken() ? byId("set-up") : byId("explored").parentElement),
    },
    { key: "game", section: "#play", name: game.name, answer: () => byId("bar").parentElement },
  ];

  function subject() {
    const given = SUBJECTS.filter(({ key }) => view.get(key) !== undefined);
    return given.find(({ section }) => section === location.hash) ?? given[0];
  }

  view.watch(SUBJECTS.map(({ key }) => key), () => (document.title = subject() ? `${subject().name()} – ${TITLE}` : TITLE));

  // After Back or a reload, the browser returns to where the reader was.
  const isByLink = performance.getEntriesByType("navigation")[0]?.type === "navigate";
  if (isByLink && subject() && ["", subject().section].includes(location.hash)) {
    // By then the browser has gone to the section that the address names.
    window.addEventListener("load", () => reveal(subject().answer()));
  }
})();
