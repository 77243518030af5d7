// When a choice shows something out of sight, bring it into view: that is an element whose data-reveal is new.
(() => {
  let last = {};
  document.addEventListener("painted", ({ detail: { page } }) => {
    const elements = [...document.querySelectorAll("[data-reveal]")];
    const fresh = page === last.page && elements.find((element) => !last.shown.includes(element.dataset.reveal));
    const calm = matchMedia("(prefers-reduced-motion: reduce)").matches;
    if (fresh) fresh.scrollIntoView({ block: "nearest", behavior: calm ? "instant" : "smooth" });
    last = { page, shown: elements.map((element) => element.dataset.reveal) };
  });
})();
