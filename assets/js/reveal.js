// When a choice shows something out of sight, bring it into view. That is an element whose data-reveal is new, or the
// heading that a pressed button's data-leads-to names, which also takes the focus.
(() => {
  let last = {};
  let target = null;
  tastewheel.on("click", "[data-leads-to]", (button) => (target = button.dataset.leadsTo));

  document.addEventListener("painted", ({ detail: { page } }) => {
    const behavior = matchMedia("(prefers-reduced-motion: reduce)").matches ? "instant" : "smooth";
    const elements = [...document.querySelectorAll("[data-reveal]")];
    const fresh = page === last.page && elements.find((element) => !last.shown.includes(element.dataset.reveal));
    if (fresh) fresh.scrollIntoView({ block: "nearest", behavior });
    last = { page, shown: elements.map((element) => element.dataset.reveal) };

    if (!target || "waiting" in document.documentElement.dataset) return;
    const heading = document.getElementById(target);
    heading?.focus({ preventScroll: true });
    heading?.scrollIntoView({ block: "start", behavior });
    target = null;
  });
})();
