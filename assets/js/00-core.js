// What the other scripts share. Dash loads them in the order of their names.
window.tastewheel = {
  // One listener for every element that matches, now or after any repaint.
  on(type, selector, handle) {
    document.addEventListener(type, (event) => {
      const element = event.target.closest?.(selector);
      if (element) handle(element, event);
    });
  },

  // Functions whose results are added to what the browser says with each request.
  reporters: [],

  browser() {
    const own = {
      path: location.pathname,
      query: location.search,
      theme: document.documentElement.dataset.theme,
      width: innerWidth,
    };
    return Object.assign(own, ...tastewheel.reporters.map((report) => report()));
  },

  // Shows a sentence, with an optional button: {label, act}. A lasting one stays until the next, or toast(null).
  toast(text, { button, lasting } = {}) {
    const toast = document.getElementById("toast");
    clearTimeout(toast.timer);
    toast.replaceChildren(...(text ? [text] : []));
    if (button) {
      toast.append(Object.assign(document.createElement("button"), { textContent: button.label, onclick: button.act }));
    }
    if (text && !lasting) toast.timer = setTimeout(() => tastewheel.toast(null), 5000 + 50 * text.length);
  },
};
