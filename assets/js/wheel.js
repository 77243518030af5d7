// The wheel is a still drawing, with a button for each wedge around it. A wedge does what its button does.
(() => {
  const { on } = tastewheel;
  const labels = () => [...document.querySelectorAll("#explore-labels .label")];

  // The label under the pointer, or that of the wedge there.
  function labelAt({ target, clientX, clientY }) {
    const disc = target.closest?.(".disc")?.getBoundingClientRect();
    if (!disc) return target.closest?.("#explore-labels .label");
    const across = clientX - disc.left - disc.width / 2;
    const up = disc.top + disc.height / 2 - clientY;
    const turn = (Math.atan2(across, up) / (2 * Math.PI) + 1) % 1;
    return labels()[Math.floor(turn * labels().length)];
  }

  // A selected theme has its own panel, so it needs no hint.
  function explain(label) {
    const hints = document.querySelectorAll("#explore-hints .hint");
    labels().forEach((each, place) => {
      each.classList.toggle("pointed", each === label);
      hints[place]?.classList.toggle("shown", each === label && label.ariaPressed !== "true");
    });
  }

  document.addEventListener("filled", () => explain(document.querySelector(".label.pointed")));
  on("click", ".disc", (disc, event) => labelAt(event)?.click());
  on("click", ".label", () => explain(null));
  document.addEventListener("pointermove", (event) => event.pointerType === "mouse" && explain(labelAt(event)));
  on("focusin", ".label:focus-visible", explain);
  on("focusout", ".label", () => explain(null));
  document.addEventListener("keydown", (event) => event.key === "Escape" && explain(null));
})();
