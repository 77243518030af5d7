// My films: uploads, picks, corrections and the filter.
(() => {
  const { on, toast } = tastewheel;
  const byId = (id) => document.getElementById(id);

  const encoded = (file) =>
    new Promise((resolve, reject) => {
      const reader = new FileReader();
      reader.onload = () => resolve({ name: file.name, data: reader.result.split(",")[1] ?? "" });
      reader.onerror = () => reject(new Error(`${file.name} cannot be read. If it is a folder, bring its files.`));
      reader.readAsDataURL(file);
    });

  async function upload(files) {
    const most = Number(byId("upload").dataset.most);
    if (!files.length) return;
    if (files.reduce((sum, file) => sum + file.size, 0) > most) {
      return toast(`An upload can be at most ${most / 2 ** 20} MB. Nothing was changed.`);
    }
    toast("Reading…", { lasting: true });
    find = "";
    await Promise.all(files.map(encoded)).then(
      (files) => tastewheel.edit("bring", { files }),
      (error) => toast(error.message),
    );
  }

  on("click", "[data-browse]", () => byId("upload").click());
  on("change", "#upload", (input) => {
    upload([...input.files]);
    input.value = ""; // or the same file would not be noticed twice
  });
  for (const type of ["dragover", "dragleave", "drop"]) {
    document.addEventListener(type, (event) => {
      if (!byId("upload") || !event.dataTransfer.types.includes("Files")) return;
      event.preventDefault();
      document.body.classList.toggle("dropping", type === "dragover");
      if (type === "drop") upload([...event.dataTransfer.files]);
    });
  }

  on("click", "[data-pick]", (button) => {
    const picked = button.ariaPressed !== "true";
    button.ariaPressed = picked;
    byId("films-body").html = null; // so that the next paint corrects the tick, even if nothing else has changed
    tastewheel.edit("pick", { film: button.dataset.pick, state: picked ? "seen" : null }, { quiet: true });
  });

  on("click", "[data-fix]", ({ dataset }) => {
    const dialog = Object.assign(byId("fix"), { key: dataset.fix });
    const input = Object.assign(dialog.querySelector("input"), { value: dataset.title });
    dialog.querySelector("cite").textContent = dataset.written;
    dialog.showModal();
    input.select();
    input.click();
  });
  on("click", "[data-choose]", (option) => {
    const [dialog, film] = [option.closest("dialog"), option.dataset.choose || null];
    if (!dialog) return tastewheel.edit("pick", { film, state: "seen" });
    dialog.close();
    tastewheel.edit("correct", { films: { [dialog.key]: film } });
  });

  // The filter stays out of the address, which others may see.
  let find = "";
  tastewheel.reporters.push(() => ({ find: byId("find") ? find : (find = "") }));
  on("input", "[data-find]", (input) => {
    find = input.value;
    tastewheel.set({ from: null }, true);
  });
  on("click", "#rows-back, #rows-on", () => byId("films-tabs").scrollIntoView());
})();
