// Saves the share card or the wheel as a PNG. An SVG image may hold HTML but may load nothing, so it is given the style
// sheets that they need, with the fonts and the posters inside it.
(() => {
  const SHEETS = /\/(00-base|covers|petals|share-card)\.css/;
  const PATIENCE = 8000;

  async function asDataUrl(address) {
    const response = await fetch(address);
    if (!response.ok) throw new Error(`${address} is missing`);
    const reader = new FileReader();
    reader.readAsDataURL(await response.blob());
    return new Promise((resolve) => (reader.onload = () => resolve(reader.result)));
  }

  async function withFont(rule) {
    const [reference, path] = (rule instanceof CSSFontFaceRule && rule.cssText.match(/url\("(.+?)"\)/)) || [];
    if (!reference) return rule.cssText;
    return rule.cssText.replace(reference, `url(${await asDataUrl(new URL(path, rule.parentStyleSheet.href))})`);
  }

  async function styles() {
    const rules = [...document.styleSheets].filter((sheet) => SHEETS.test(sheet.href)).flatMap((sheet) => [...sheet.cssRules]);
    return (await Promise.all(rules.map(withFont))).join("\n");
  }

  async function decoded(src) {
    const image = Object.assign(new Image(), { crossOrigin: "anonymous", src });
    await image.decode();
    return image;
  }

  function drawn(image, width, height) {
    const canvas = Object.assign(document.createElement("canvas"), { width, height });
    canvas.getContext("2d").drawImage(image, 0, 0, width, height);
    return canvas;
  }

  // Another size than the page's, whose copy in the cache may lack the permission to read it.
  // A poster that cannot be read leaves the typographic cover below it.
  async function embed(poster) {
    const late = new Promise((_, reject) => setTimeout(reject, PATIENCE));
    try {
      const image = await Promise.race([decoded(poster.src.replace("/w342/", "/w500/")), late]);
      poster.removeAttribute("loading");
      poster.src = drawn(image, image.naturalWidth, image.naturalHeight).toDataURL("image/jpeg", 0.92);
    } catch {
      poster.remove();
    }
  }

  async function picture(element, width, height) {
    const [textContent] = await Promise.all([styles(), ...[...element.querySelectorAll(".poster")].map(embed)]);
    element.append(Object.assign(document.createElement("style"), { textContent }));
    const inside = `<foreignObject width="100%" height="100%">${new XMLSerializer().serializeToString(element)}</foreignObject>`;
    const frame = `width="${width}" height="${height}" data-theme="${document.documentElement.dataset.theme}"`;
    const svg = `<svg xmlns="http://www.w3.org/2000/svg" ${frame}>${inside}</svg>`;
    const image = await decoded(`data:image/svg+xml,${encodeURIComponent(svg)}`);
    return new Promise((resolve) => drawn(image, width, height).toBlob(resolve));
  }

  let busy = false;
  async function save(what, name, element, width, height) {
    if (busy) return;
    busy = true;
    tastewheel.toast(`Drawing the ${what}…`, { lasting: true });
    try {
      tastewheel.download({ name, text: await picture(element, width, height), type: "image/png" });
      tastewheel.toast(`The ${what} is saved with your downloads.`);
    } catch (error) {
      tastewheel.toast(`The ${what} could not be drawn (${error.message}).`);
    }
    busy = false;
  }

  tastewheel.on("click", "[data-save-card]", () =>
    save("card", "tastewheel-portrait.png", document.getElementById("share-card").cloneNode(true), 1080, 1350),
  );
  tastewheel.on("click", "[data-save-wheel]", async () => {
    const { html } = await tastewheel.act("wheel-picture");
    if (html) save("wheel", "tastewheel.png", document.createRange().createContextualFragment(html).firstElementChild, 1800, 1500);
  });
})();
