// The one pop-up, which hover, focus or a tap opens for any element with data-details.
(() => {
  const { on } = tastewheel;
  const popup = document.getElementById("popup");
  const GAP = 10;
  let details = {};
  let anchor = null;
  let neighbour = null; // takes the focus when an edit removes the card
  let timer;
  let returning = false;

  function open(element) {
    clearTimeout(timer);
    const html = details[element.dataset.details];
    if (!html) return close();
    if (anchor !== element) popup.innerHTML = html;
    else if (popup.html !== html) Idiomorph.morph(popup, html, { morphStyle: "innerHTML" }); // which keeps the focus
    popup.html = html;
    neighbour = element.parentElement.nextElementSibling ?? element.parentElement.previousElementSibling;
    anchor = element;
    popup.hidden = false;
    place();
  }

  function close() {
    clearTimeout(timer);
    returning = true;
    const back = anchor?.isConnected ? anchor : neighbour?.querySelector("button");
    if (popup.contains(document.activeElement)) back?.focus({ preventScroll: true });
    returning = false;
    popup.hidden = true;
    anchor = null;
  }

  // Above the card or below it, which leaves its row free; otherwise beside it. Always inside the window.
  function place() {
    const box = anchor.getBoundingClientRect();
    const { offsetWidth: width, offsetHeight: height } = popup;
    const { clientWidth, clientHeight } = document.documentElement;
    let left = box.left + (box.width - width) / 2;
    let top = box.top - GAP - height;
    if (top < GAP) top = box.bottom + GAP;
    if (top + height > clientHeight - GAP || "beside" in anchor.dataset) {
      top = box.top;
      left = box.right + GAP + width < clientWidth ? box.right + GAP : box.left - GAP - width;
    }
    popup.style.left = `${Math.max(GAP, Math.min(left, clientWidth - width - GAP))}px`;
    popup.style.top = `${Math.max(GAP, Math.min(top, clientHeight - height - GAP))}px`;
  }

  function later(act, delay) {
    clearTimeout(timer);
    timer = setTimeout(act, delay);
  }

  const wide = matchMedia("(min-width: 721px)");
  const hovering = (event) => event.pointerType === "mouse" && wide.matches;
  on("pointerover", "[data-details]", (element, event) => hovering(event) && later(() => open(element), 140));
  on("pointerover", "#popup", () => clearTimeout(timer));
  on("pointerout", "[data-details], #popup", (element, event) => {
    if (hovering(event) && !element.contains(event.relatedTarget)) later(close, 200);
  });
  on("click", "[data-details]", (element, event) => {
    open(element);
    if (event.detail === 0) popup.focus(); // Enter or Space goes on into the pop-up
  });
  on("click", "[data-close]", close);
  for (const type of ["pointerdown", "focusin"]) {
    document.addEventListener(type, ({ target }) => {
      const element = target.closest?.("[data-details]");
      if (!element && !popup.contains(target)) close();
      else if (type === "focusin" && element?.matches(":focus-visible") && !returning) open(element);
    });
  }
  document.addEventListener("keydown", (event) => {
    if (!anchor) return;
    const stops = [...popup.querySelectorAll("a, button, select")].filter((stop) => stop.offsetParent);
    const ends = event.shiftKey ? [popup, stops[0]] : [stops.at(-1) ?? popup];
    if (event.key === "Escape" || (event.key === "Tab" && ends.includes(document.activeElement))) {
      event.preventDefault();
      close();
    }
  });
  addEventListener("scroll", () => anchor && place(), { capture: true, passive: true });
  addEventListener("resize", () => anchor && place());
  document.addEventListener("painted", ({ detail }) => {
    details = detail.details;
    if (anchor?.isConnected) open(anchor);
    else close();
  });
})();
