// The one pop-up, which hover, focus or a tap opens for any element with data-details.
(() => {
  const { on } = tastewheel;
  const popup = document.getElementById("popup");
  const GAP = 10;
  let details = null; // the promise of every pop-up of what is painted, asked for when the first is wanted
  let wanted = null;
  let anchor = null;
  let neighbour = null; // takes the focus when an edit removes the card
  let timer;
  let returning = false;

  function load() {
    return (details ??= tastewheel.act("details").then((answer) => {
      if (!answer.details) details = null; // it failed, so the next pop-up asks again
      return answer.details ?? {};
    }));
  }

  async function open(element) {
    clearTimeout(timer);
    wanted = element;
    const asked = load();
    const html = (await asked)[element.dataset.details];
    if (wanted !== element || (details && details !== asked)) return;
    if (!html || !element.isConnected) return close();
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
    anchor = wanted = null;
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
  on("pointerover", "[data-details]", (element, event) => hovering(event) && load() && later(() => open(element), 140));
  on("pointerover", "#popup", () => clearTimeout(timer));
  on("pointerout", "[data-details], #popup", (element, event) => {
    if (hovering(event) && !element.contains(event.relatedTarget)) later(close, 200);
  });
  on("click", "[data-details]", async (element, event) => {
    await open(element);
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
    if (!anchor) return void (event.key === "Escape" && close());
    const stops = [...popup.querySelectorAll("a, button, select")].filter((stop) => stop.offsetParent);
    const ends = event.shiftKey ? [popup, stops[0]] : [stops.at(-1) ?? popup];
    if (event.key === "Escape" || (event.key === "Tab" && ends.includes(document.activeElement))) {
      event.preventDefault();
      close();
    }
  });
  addEventListener("scroll", () => anchor && place(), { capture: true, passive: true });
  addEventListener("resize", () => anchor && place());
  document.addEventListener("painted", () => {
    details = null;
    if (wanted?.isConnected) open(wanted);
    else close();
  });
})();
