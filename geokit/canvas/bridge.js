// The page's end of the bridge. bridge.py puts screen.js, pointer.js and keys.js in front of this. None holds a rule.

const MEMORY = 2 ** 15;
const PATIENCE = 4000; // milliseconds for the kernel to answer
const NARROW = 520;
const UNPACKS = (() => {
  try {
    return Boolean(new DecompressionStream("deflate-raw"));
  } catch {
    return false; // Safari before 16.4
  }
})();
let painting = Promise.resolve(); // the views of one widget take turns at its easel

const bytesOf = (view) => new Uint8Array(view.buffer, view.byteOffset, view.byteLength);

function joined(parts) {
  const whole = new Uint8Array(parts.reduce((sum, part) => sum + part.length, 0));
  parts.reduce((at, part) => (whole.set(part, at), at + part.length), 0);
  return whole;
}

// A browser's inflater takes no dictionary, so that goes in front, as a block stored unpacked.
async function inflate(piece, dictionary) {
  const stream = new DecompressionStream("deflate-raw");
  const [writer, reader, parts] = [stream.writable.getWriter(), stream.readable.getReader(), []];
  const sizes = bytesOf(Uint16Array.of(dictionary.length, ~dictionary.length));
  writer.write(joined([[0], sizes, dictionary, piece])).then(() => writer.close());
  for (let part; (part = (await reader.read()).value); ) parts.push(part);
  return joined(parts).subarray(dictionary.length);
}

// The other half of Bridge._packed.
async function unpack(data, memory) {
  const pieces = [];
  for (let at = 0; at < data.length; ) {
    const [back, size] = new Uint32Array(data.slice(at, (at += 8)).buffer);
    pieces.push(inflate(data.subarray(at, (at += size)), memory.subarray(0, memory.length - back).subarray(-MEMORY)));
  }
  return joined(await Promise.all(pieces));
}

function connect(model, canvas, panel, signal) {
  const widgets = new Map();
  const find = async (id) => widgets.get(id) ?? widgets.set(id, await model.widget_manager.get_model(id)).get(id);
  let [taken, mark, heard, memory, easel] = [0, 0, 0];

  const send = (kind, args = [], more = {}, buffers = []) => model.send({ kind, args, taken, ...more }, undefined, buffers);
  const veil = panel.appendChild(Object.assign(document.createElement("div"), { className: "gk-veil", hidden: true }));
  const isDead = () => Boolean(panel.closest(".jupyter-widgets-disconnected"));
  const cover = (text) => Object.assign(veil, { textContent: text, hidden: !text });
  let patience;

  // The mark comes back with the frame that answers this input.
  function input(kind, ...args) {
    if (isDead()) return;
    send(kind, args, { mark: (mark = Math.max(mark + 1, Date.now())) });
    patience ??= setTimeout(() => {
      if (signal.aborted || isDead()) return;
      cover("Waiting for the kernel. If it has stopped, run this cell to play.");
      describePage(true); // in case a frame was lost
    }, PATIENCE);
  }

  // While a film plays, its captions stand in for the widgets' own values, which wait here.
  const waiting = new Map();
  let captioned;
  const screen = new Screen(canvas, (shot) => {
    if (shot === captioned) return;
    panel.classList.toggle("gk-playing", Boolean((captioned = shot)));
    const caption = shot?.caption ?? {};
    for (const [id, state] of waiting) if (!caption[id]) widgets.get(id).set_state(state), waiting.delete(id);
    for (const [id, state] of Object.entries(caption)) {
      if (!waiting.has(id)) waiting.set(id, { value: widgets.get(id).get("value") });
      widgets.get(id).set_state(state);
    }
  });

  async function take({ number, is_fresh, is_packed, asks }, data) {
    if (signal.aborted || (is_packed && !UNPACKS)) return;
    if (!data.length || (!is_fresh && number !== taken + 1)) return;
    if (is_fresh) (memory = new Uint8Array()), screen.pictures.clear();
    const bytes = is_packed ? await unpack(data, memory) : data;
    let at = bytes.indexOf(10) + 1;
    const frame = JSON.parse(new TextDecoder().decode(bytes.subarray(0, at)));
    memory = joined([memory.subarray(-MEMORY), bytes]);

    easel ??= await Promise.all(frame.easel.map(find));
    const captions = frame.film?.flatMap((shot) => Object.keys(shot.caption)) ?? [];
    await Promise.all([...Object.keys(frame.changes), ...new Set(captions)].map(find));
    if (frame.size) screen.resize(frame.size);
    for (const picture of frame.pictures) {
      await screen.paint(easel, picture, picture.sizes.map((size) => new DataView(bytes.slice(at, (at += size)).buffer)));
    }
    for (const [id, state] of Object.entries(frame.changes)) {
      if (waiting.has(id) || captions.includes(id)) waiting.set(id, state);
      else widgets.get(id).set_state(state);
    }
    heard = frame.heard ?? heard;
    if (frame.heard) (patience = clearTimeout(patience)), cover("");
    if (frame.kept) store((storage, key) => storage.setItem(key, frame.kept));
    if (heard >= mark && !screen.isHeld) screen.hand = { hover: screen.hand.hover };
    screen.show(frame);
    for (const dropped of frame.dropped) screen.pictures.delete(dropped);
    taken = number;
    if (asks) requestAnimationFrame(() => send("taken")); // a tab that nobody can see asks for no more
  }
  function inTurn(job) {
    painting = painting.then(job).catch((error) => {
      console.error(error);
      panel.querySelector(".gk-sentence .widget-html-content").textContent = `The picture failed: ${error.message}`;
    });
  }

  function store(use) {
    try {
      return model.get("kept_as") ? use(localStorage, `geokit: ${model.get("kept_as")}`) : null;
    } catch {
      cover("This browser cannot keep your game. Use Save.");
      return null;
    }
  }

  let width;
  function describePage(is_new = false) {
    const is_dark = document.body.dataset.jpThemeLight === "false" || document.body.classList.contains("vscode-dark");
    const is_calm = matchMedia("(prefers-reduced-motion)").matches;
    const is_touch = matchMedia("(pointer: coarse)").matches;
    const kept = is_new ? store((storage, key) => storage.getItem(key)) : null;
    width = Math.min(panel.clientWidth || Infinity, 9999);
    if (!isDead()) send("page", [{ is_dark, is_calm, is_touch, is_new, width, kept, unpacks: UNPACKS }]);
  }
  const resizer = new ResizeObserver(() => {
    const now = panel.clientWidth;
    if (!now) return;
    requestAnimationFrame(() => panel.classList.toggle("gk-narrow", now < NARROW));
    if (width && Math.abs(now - width) > 16) describePage();
  });
  resizer.observe(panel);
  signal.addEventListener("abort", () => resizer.disconnect());

  function observe(target, options, handler) {
    const observer = new MutationObserver(handler);
    observer.observe(target, options);
    signal.addEventListener("abort", () => observer.disconnect());
  }
  observe(document.body, { attributeFilter: ["data-jp-theme-light"] }, () => describePage());

  // After a restart the last picture stays, but nothing can answer.
  observe(panel.closest(".gk"), { attributeFilter: ["class"] }, () => {
    cover(isDead() ? "Run this cell to play." : "");
    for (const part of panel.children) part.inert = isDead() && part !== veil;
  });

  // In JupyterLab the poster hides itself.
  if (model.get("poster") && !panel.closest(".jp-OutputArea-child")) {
    const hider = document.head.appendChild(document.createElement("style"));
    hider.textContent = `.gk-poster-${model.get("poster")} { display: none; }`;
    signal.addEventListener("abort", () => hider.remove());
  }

  function onMessage(message, buffers) {
    if (message.kind === "frame") inTurn(() => take(message, bytesOf(buffers[0])));
    else if (message.heard === mark) download(message.name, buffers); // every tab hears it, but only one asked
  }
  model.on("msg:custom", onMessage);
  signal.addEventListener("abort", () => model.off("msg:custom", onMessage));

  function download(name, buffers) {
    const href = URL.createObjectURL(new Blob(buffers, { type: "application/octet-stream" })); // iOS needs a type
    const link = panel.appendChild(Object.assign(document.createElement("a"), { href, download: name, hidden: true }));
    link.click();
    link.remove();
    setTimeout(() => URL.revokeObjectURL(href), 60000);
  }

  // A file dialog opens only during a click, so this cannot wait for the kernel. iOS needs it to be in the page.
  const chooser = panel.appendChild(Object.assign(document.createElement("input"), { type: "file", hidden: true }));
  chooser.onchange = async () => {
    const [file] = chooser.files;
    const fits = file.size <= model.get("most_bytes");
    send("upload", [file.name, fits], {}, fits ? [await file.arrayBuffer()] : []);
    chooser.value = "";
  };
  const onClick = ({ target }) => {
    if (target.closest(".gk-upload")) chooser.click();
    if (target.closest(".gk-download")) input("download");
  };
  panel.addEventListener("click", onClick, { capture: true, signal });

  // The slider has no filled part of its own.
  function fill() {
    const handle = panel.querySelector(".noUi-handle");
    const share = handle?.getAttribute("aria-valuenow") / handle?.getAttribute("aria-valuemax") || 0;
    handle?.closest(".noUi-target").style.setProperty("--filled", `${100 * share}%`);
  }
  observe(panel, { subtree: true, attributeFilter: ["aria-valuenow"] }, fill);

  function label() {
    panel.querySelector(".gk-sentence")?.setAttribute("aria-live", "polite");
    panel.querySelector(".gk-side")?.setAttribute("tabindex", "0");
    panel.querySelector(".noUi-handle")?.setAttribute("aria-label", "Step");
    for (const control of panel.querySelectorAll(".gk-icon")) control.setAttribute("aria-label", control.title);
  }

  watchPointer(screen, input, signal);
  inTurn(() => take({ number: 1, is_fresh: true, is_packed: true }, bytesOf(model.get("opening"))));
  inTurn(() => {
    watchKeys(model, panel, screen, input, signal);
    label();
    fill();
    panel.classList.add("gk-ready");
    describePage(true);
  });
}

export default {
  render({ model, el }) {
    const life = new AbortController();
    const canvas = el.appendChild(Object.assign(document.createElement("canvas"), { tabIndex: 0 }));
    canvas.setAttribute("role", "application");
    canvas.setAttribute("aria-label", model.get("label"));
    (function wait() {
      const panel = el.closest(".gk-panel");
      if (panel?.isConnected && panel.querySelector(".gk-sentence")) connect(model, canvas, panel, life.signal);
      else if (!life.signal.aborted) setTimeout(wait, 20);
    })();
    return () => life.abort();
  },
};
