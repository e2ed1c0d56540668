// What a panel asks of the page round it: its theme and width, its files and storage, and its notebook.

const NARROW = 520;

const append = (parent, tag, properties) => parent.appendChild(Object.assign(document.createElement(tag), properties));

function describePage(panel) {
  return {
    is_dark: document.body.dataset.jpThemeLight === "false" || document.body.classList.contains("vscode-dark"),
    is_calm: matchMedia("(prefers-reduced-motion)").matches,
    is_touch: matchMedia("(pointer: coarse)").matches,
    width: panel.clientWidth || 9999,
    unpacks: canUnpack(),
  };
}

function watchPage(panel, onChange, signal) {
  let width = panel.clientWidth;
  const resizer = new ResizeObserver(() => {
    const now = panel.clientWidth;
    if (!now) return;
    requestAnimationFrame(() => panel.classList.toggle("gk-narrow", now < NARROW));
    if (Math.abs(now - width) <= 16) return;
    width = now;
    onChange();
  });
  resizer.observe(panel);
  const themeWatcher = new MutationObserver(onChange);
  themeWatcher.observe(document.body, { attributeFilter: ["data-jp-theme-light"] });
  signal.addEventListener("abort", () => {
    resizer.disconnect();
    themeWatcher.disconnect();
  });
}

// A file dialog and a full screen open only during a click, so these cannot wait for the kernel.
function watchOwnButtons(panel, onFile) {
  const chooser = append(panel, "input", { type: "file", hidden: true }); // iOS needs it to be in the page
  chooser.onchange = async () => {
    await onFile(chooser.files[0]);
    chooser.value = "";
  };
  panel.addEventListener("click", ({ target }) => {
    if (target.matches(".gk-upload")) chooser.click();
    if (!target.matches(".gk-full")) return;
    if (document.fullscreenElement) document.exitFullscreen();
    else panel.requestFullscreen();
  });
}

function download(panel, name, buffers) {
  const href = URL.createObjectURL(new Blob(buffers, { type: "application/octet-stream" })); // iOS needs a type
  const link = append(panel, "a", { href, download: name, hidden: true });
  link.click();
  link.remove();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}

// After a reload JupyterLab no longer knows which output a display update is for, so the poster is found by its name.
function replacePoster(notebook, name, html) {
  for (const { outputs } of notebook.cells) {
    outputs?.toJSON().forEach((output, place) => {
      const old = [output.data?.["text/html"]].flat().join("");
      if (old === html || !old.includes(`gk-poster-${name}"`)) return;
      outputs.set(place, { ...output, data: { ...output.data, "text/html": html } });
    });
  }
}
