// Input for one panel. ipycanvas would swallow Tab and the wheel, send every mouse move, and treat touch
// apart from the mouse, so its listeners are bypassed and these few messages are sent in their place.

const UNHEARD = ["wheel", "mousemove", "mousedown", "mouseup", "mouseout", "touchstart", "touchmove", "touchend"];

function connect(model, panel, signal) {
  const canvas = () => panel.querySelector("canvas");
  const focus = () => canvas()?.focus({ preventScroll: true });
  const send = (kind, ...args) => model.send({ kind, args });
  const listen = (type, handler) =>
    window.addEventListener(type, (event) => panel.contains(event.target) && handler(event), { capture: true, signal });

  // Without this, Notebook 7 takes the arrows, and "d d" deletes the game's cell.
  panel.dataset.lmSuppressShortcuts = "true";
  panel.classList.add("gk-ready");

  for (const type of UNHEARD) listen(type, (event) => event.target === canvas() && event.stopPropagation());

  function point(kind, event) {
    const box = canvas().getBoundingClientRect();
    send(kind, (event.clientX - box.left) / box.width, (event.clientY - box.top) / box.height);
  }
  let dragging = false;
  let lastDrag = 0;
  listen("pointerdown", (event) => {
    if (event.target !== canvas() || event.button || !event.isPrimary) return;
    dragging = true;
    event.target.setPointerCapture(event.pointerId);
    focus();
    point("press", event);
  });
  listen("pointermove", (event) => {
    if (!dragging || !event.isPrimary || event.timeStamp - lastDrag < 25) return;
    lastDrag = event.timeStamp;
    point("drag", event);
  });
  listen("pointerup", (event) => {
    if (dragging && event.isPrimary) point("release", event);
    dragging = false;
  });
  listen("pointercancel", () => (dragging = false));

  // A legend is redrawn as the run plays, so it answers to the press: the release may find it gone.
  const pick = (event) => {
    const name = event.target.closest("[data-pick]")?.dataset.pick;
    if (name !== undefined) send("pick", name);
    return name !== undefined;
  };
  listen("pointerdown", (event) => pick(event) && (event.preventDefault(), focus()));
  listen("click", (event) => {
    const byKeyboard = event.detail === 0;
    if (byKeyboard ? pick(event) : event.target.closest("button")) focus();
  });
  listen("change", (event) => event.target.matches("select") && !usingKeys && focus());
  let usingKeys = false;
  listen("pointerdown", () => (usingKeys = false));

  listen("keydown", (event) => {
    usingKeys = true;
    const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
    const command = event.ctrlKey || event.metaKey;
    const cell = panel.closest(".jp-Cell");
    if (cell && (key === "Escape" || (key === "Enter" && (event.shiftKey || command)) || (command && key === "s"))) {
      event.preventDefault();
      event.stopPropagation();
      cell.focus({ preventScroll: true });
      cell.dispatchEvent(new KeyboardEvent("keydown", event));
      if (key === "s") focus();
      return;
    }
    const typing = event.target.matches("input, select, .noUi-handle");
    const pressing = event.target.matches("button") && (key === " " || key === "Enter");
    if (!typing && !pressing && !command && !event.altKey && model.get("shortcuts").includes(key)) {
      event.preventDefault();
      event.stopPropagation();
      send("key", key);
    } else if (event.target === canvas()) {
      event.stopPropagation();
    }
  });

  function label() {
    canvas()?.setAttribute("role", "application");
    canvas()?.setAttribute("aria-label", model.get("label"));
    panel.querySelector(".gk-sentence")?.setAttribute("aria-live", "polite");
    panel.querySelector(".gk-side")?.setAttribute("tabindex", "0");
    panel.querySelector(".noUi-handle")?.setAttribute("aria-label", "Step");
    for (const control of panel.querySelectorAll(".gk-icon")) control.setAttribute("aria-label", control.title);
  }
  const tastes = () => [document.body.dataset.jpThemeLight === "false", matchMedia("(prefers-reduced-motion)").matches];
  const watcher = new MutationObserver(() => send("theme", ...tastes()));
  watcher.observe(document.body, { attributeFilter: ["data-jp-theme-light"] });
  signal.addEventListener("abort", () => watcher.disconnect());

  // The slider has no filled part of its own.
  function fill() {
    const handle = panel.querySelector(".noUi-handle");
    const share = handle?.ariaValueNow / handle?.ariaValueMax || 0;
    handle?.closest(".noUi-target").style.setProperty("--filled", `${100 * share}%`);
  }
  const filler = new MutationObserver(fill);
  filler.observe(panel, { subtree: true, attributeFilter: ["aria-valuenow"] });
  signal.addEventListener("abort", () => filler.disconnect());

  function onMessage({ kind, name }, buffers) {
    if (kind === "ping") requestAnimationFrame(() => send("pong"));
    if (kind === "focus") requestAnimationFrame(focus);
    if (kind === "download") {
      const href = URL.createObjectURL(new Blob(buffers));
      Object.assign(document.createElement("a"), { href, download: name }).click();
      setTimeout(() => URL.revokeObjectURL(href), 60000);
    }
  }
  model.on("msg:custom", onMessage);
  signal.addEventListener("abort", () => model.off("msg:custom", onMessage));

  // A file dialog opens only during a click, so this cannot wait for the kernel.
  listen("click", (event) => {
    if (!event.target.closest(".gk-upload")) return;
    const input = Object.assign(document.createElement("input"), { type: "file" });
    input.onchange = async () => {
      const [file] = input.files;
      const fits = file.size <= model.get("most_bytes");
      model.send({ kind: "upload", args: [file.name, fits] }, undefined, fits ? [await file.arrayBuffer()] : []);
    };
    input.click();
  });

  label();
  fill();
  if (model.get("takes_focus")) focus();
  // Run All scrolls to the last cell before its output exists, which would leave a game half off the screen.
  if (panel.closest(".jp-Cell.jp-mod-active")) setTimeout(() => panel.scrollIntoView({ block: "nearest" }), 150);
  send("ready", ...tastes());
}

export default {
  render({ model, el }) {
    const life = new AbortController();
    (function wait() {
      const panel = el.closest(".gk-panel");
      if (panel?.querySelector("canvas")) connect(model, panel, life.signal);
      else if (!life.signal.aborted) setTimeout(wait, 20);
    })();
    return () => life.abort();
  },
};
