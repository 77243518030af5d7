// Controls change the address here, in the browser, so that a quick click builds on the one before it.
//   data-toggle="name" value="v"   adds v to the name's values, or takes it out
//   data-add="name" data-value="v" adds it
//   data-set='{"name": "v"}'       replaces values; null removes the name
//   data-bind="default"            keeps a field's value under its name, unless it is the default
(() => {
  const { on } = tastewheel;

  tastewheel.go = (url, replace = false) => {
    const same = new URL(url, location).href === location.href;
    history[replace || same ? "replaceState" : "pushState"](null, "", url);
    tastewheel.request();
  };

  tastewheel.set = (changes, replace) => {
    const url = new URL(location);
    url.hash = "";
    url.searchParams.delete("seen"); // any change starts that row again
    for (const [name, values] of Object.entries(changes)) {
      url.searchParams.delete(name);
      for (const value of [values ?? []].flat()) url.searchParams.append(name, value);
    }
    tastewheel.go(url, replace);
  };

  tastewheel.toggle = (name, value, wanted) => {
    const values = new URLSearchParams(location.search).getAll(name);
    const others = values.filter((other) => other !== value);
    tastewheel.set({ [name]: (wanted ?? others.length === values.length) ? [...others, value] : others });
  };

  on("click", "[data-toggle]", (button) => tastewheel.toggle(button.dataset.toggle, button.value));
  on("click", "[data-add]", (option) => tastewheel.toggle(option.dataset.add, option.dataset.value, true));
  on("click", "[data-set]", (button) => tastewheel.set(JSON.parse(button.dataset.set)));
  on("click", "[data-back]", () => history.back());
  on("click", "a[href^='/']:not([target], [download])", (link, event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
    event.preventDefault();
    tastewheel.go(link.href);
  });

  // One drag of a slider, or one number typed, is one step for Back.
  let editing = null;
  function bind(field) {
    clearTimeout(field.timer);
    field.timer = null;
    if (!field.checkValidity()) return;
    const value = field.value === field.dataset.bind || field.value === "" ? null : field.value;
    tastewheel.set({ [field.name]: value }, editing === field);
    editing = field;
  }
  on("input", "[type=range][data-bind]", (field) => (field.timer ??= setTimeout(bind, 90, field)));
  on("input", "[type=number][data-bind]", (field) => {
    clearTimeout(field.timer);
    field.timer = setTimeout(bind, 250, field);
  });
  on("change", "[data-bind]", (field) => {
    if (field.type === "checkbox") return tastewheel.toggle(field.name, field.value, field.checked);
    if (field.reportValidity()) bind(field);
    editing = null;
  });

  addEventListener("popstate", () => {
    if (document.activeElement.matches("[data-bind]")) document.activeElement.blur();
    tastewheel.request();
  });
})();
