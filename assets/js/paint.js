// Asks the server for the page at the current address, and merges its reply into what is shown.
(() => {
  const root = document.documentElement;
  const drawn = new Map();
  let serial = 0;
  let painted = 0;
  let timer;
  let lost = false;

  tastewheel.request = () => {
    clearTimeout(timer);
    root.dataset.waiting = "";
    dash_clientside.set_props("browser", { data: { ...tastewheel.browser(), serial: ++serial } });
  };

  // Dash tells this of every callback that has ended.
  tastewheel.resolved = (callback, result) => {
    if (!result.error || callback.clientside_function) return;
    lost = true;
    tastewheel.toast("The server is not answering. Trying again…", { lasting: true });
    clearTimeout(timer);
    timer = setTimeout(tastewheel.request, 1500);
  };

  // The next paint corrects what the browser has changed in this element, even if its HTML is the same as before.
  tastewheel.repaint = (element) => {
    for (let around = element; around; around = around.parentElement) around.html = null;
  };

  // A bound field follows the server, unless it is being edited or a later reply is on its way.
  function isAhead(attribute, element) {
    const field = attribute === "selected" ? element.parentElement : element;
    const holdsValue = ["value", "checked", "selected"].includes(attribute) && field?.matches("[data-bind]");
    return holdsValue && (field === tastewheel.typing || painted !== serial);
  }

  const afterFrame = (work) => requestAnimationFrame(() => setTimeout(work));

  const isBelowWindow = (element) => element.getBoundingClientRect().top > innerHeight;
  let listsBelow = [];

  // Another list altogether is shown from its beginning. For one frame, cards.css leaves out what is beyond the window.
  function startAnew(list, fresh) {
    list.dataset.scope = fresh.dataset.scope;
    list.className = `${fresh.className} starting`;
    list.classList.toggle("below", listsBelow.includes(list));
    list.replaceChildren(...fresh.childNodes);
    // These lay the page out, so they wait until every region is merged.
    queueMicrotask(() => {
      list.scrollTo({ left: 0, behavior: "instant" });
      if (!isBelowWindow(list)) list.classList.remove("below");
    });
    afterFrame(() => list.classList.remove("starting", "below"));
  }

  function merge(region, html) {
    if (region.html === html) return;
    region.html = html;
    Idiomorph.morph(region, html, {
      morphStyle: "innerHTML",
      ignoreActiveValue: document.activeElement.matches("input:not([data-bind])"),
      callbacks: {
        beforeNodeMorphed(old, fresh) {
          if (!old.dataset) return true;
          if (old.dataset.scope === fresh.dataset.scope) return !("keep" in old.dataset && old.id === fresh.id);
          startAnew(old, fresh);
          return false;
        },
        beforeAttributeUpdated(name, element) {
          if (!isAhead(name, element)) return name !== "open";
          region.html = null;
          return false;
        },
      },
    });
  }
  tastewheel.merge = merge;

  function draw(figures) {
    for (const [id, figure] of Object.entries(figures)) {
      const text = JSON.stringify(figure);
      if (drawn.get(id) !== text) dash_clientside.set_props(id, { figure });
      drawn.set(id, text);
    }
  }

  function paint(reply) {
    if (reply.resend) return void (reply.serial === serial && tastewheel.resend().then(tastewheel.request));
    if (reply.serial < painted) return;
    painted = reply.serial;
    const page = document.getElementById(`page-${reply.page}`);
    if (!page) return void requestAnimationFrame(() => paint(reply)); // Dash is still mounting its frame
    if (!page.classList.contains("painted")) {
      drawn.clear();
      if (root.dataset.painted) scrollTo(0, 0);
    }
    listsBelow = [...page.querySelectorAll("[data-scope]")].filter(isBelowWindow);
    const focused = document.activeElement;
    const around = ancestorsInPage(focused);
    for (const [id, html] of Object.entries(reply.regions)) merge(document.getElementById(id), html);
    if (focused.disabled || (!focused.isConnected && document.activeElement === document.body)) keepFocusNear(around);
    page.classList.add("painted");
    document.title = reply.title;
    Object.assign(root.dataset, { painted: reply.serial, page: reply.page, mode: reply.mode });
    if (lost) tastewheel.toast("The server is back.");
    lost = false;
    // Figures take longer than anything else, so they follow in the next frame.
    afterFrame(() => painted === reply.serial && draw(reply.figures));
    if (reply.serial === serial) {
      if (Object.keys(reply.corrections).length) history.replaceState(null, "", tastewheel.changed(reply.corrections));
      delete root.dataset.waiting;
      if (reply.refresh) timer = setTimeout(tastewheel.request, 1000 * reply.refresh);
    }
    document.dispatchEvent(new CustomEvent("painted", { detail: reply }));
  }

  function ancestorsInPage({ parentElement: parent }) {
    return parent?.matches("#page *") ? [...ancestorsInPage(parent), parent] : [];
  }

  // Takes what lay around the focus, outermost first. A field is never chosen, as a phone would open its keyboard.
  function keepFocusNear(around) {
    const stops = around.filter((element) => element.isConnected).flatMap((element) => {
      return [...element.querySelectorAll("button:enabled, a")].find((stop) => stop.offsetParent) ?? [];
    });
    (stops.at(-1) ?? document.getElementById("page")).focus({ preventScroll: true });
  }

  // Dash first calls this, with no reply, when it is ready.
  window.dash_clientside = window.dash_clientside || {};
  dash_clientside.tastewheel = { paint: (reply) => void (reply ? paint(reply) : tastewheel.ready.then(tastewheel.request)) };

  matchMedia("(max-width: 720px)").addEventListener("change", tastewheel.request);
  tastewheel.on("click", "[data-theme-switch]", () => {
    root.dataset.theme = root.dataset.theme === "dark" ? "light" : "dark";
    tastewheel.request();
    localStorage.setItem("tastewheel.theme", root.dataset.theme);
  });
})();
