// The page's end of the bridge. window.py puts the other scripts in front of this one. None holds a rule.
//
// Frames are numbered, and each builds on the one before. Whenever this page finds that it has missed one, it greets the
// kernel again, and is sent the whole state. It repeats a greeting until that is answered.

const PATIENCE = 4000; // milliseconds for the kernel to answer
const WAITING = "Waiting for the kernel. If it has stopped, run this cell to play.";
const STOPPED = "Run this cell to play. Run the cells above it first, if you have not yet.";
const NO_PAINTER =
  "ipycanvas's script has not loaded, so nothing can be drawn. Reload the page. If that does not help, run " +
  "“geokit doctor” in a terminal.";
const styleSheet = append(document.head, "style");
let painting = Promise.resolve(); // all panels take turns at the one painter

export async function mount(view, styles, signal) {
  const { model, el, find } = view;
  const [, queueId, canvasId, bridgeId] = model.get("_models");
  styleSheet.textContent ||= styles;
  el.innerHTML = model.get("_preface");

  const notice = append(el, "p", { className: "gk-notice", role: "alert" });
  const warn = () => (notice.textContent = NO_PAINTER);
  setTimeout(warn, 2 * PATIENCE); // Colab may look for the script for ever
  const [queue, canvas] = await Promise.all([find(queueId), find(canvasId)]);
  if (!queue.processCommand) return warn();
  notice.remove();
  queue.currentCanvas = canvas;

  while (!el.isConnected && !signal.aborted) await new Promise((resolve) => setTimeout(resolve, 20));
  // In JupyterLab the poster hides itself.
  if (!el.closest(".jp-OutputArea-child")) {
    append(el, "style", { textContent: `.gk-poster-${model.get("_poster")} { display: none; }` });
  }
  await connect({ ...view, queue }, bridgeId, signal);
}

async function connect(view, bridgeId, signal) {
  const { model, el, find, queue } = view;
  let bridge = await find(bridgeId);
  if (signal.aborted) return;
  const notebook = model.widget_manager.context?.model;
  const notes = {}; // the latest of all that frames have said
  const downloads = new Set(); // the marks of the clicks that asked for one
  let taken = 0; // the number of the last frame
  let mark = 0; // the time of the last input. It comes back with the frame that answers it
  let heard = 0; // the latest mark that has come back
  let request = Math.random(); // new after each missed frame, so that a greeting that is only repeated costs little
  let memory; // the bytes of the last frames, which the next is packed against
  let patience, retry; // timers that run while an input, or a greeting, has no answer
  let over; // ends the panel that is shown in this one's place
  const listeners = { "msg:custom": onMessage, comm_live_update: showRestart };

  const panel = append(el, "div");
  const canvas = document.createElement("canvas");
  const veil = append(panel, "div", { className: "gk-veil", role: "status", hidden: true });
  const cover = (text) => Object.assign(veil, { textContent: text, hidden: !text });
  const isDead = () => signal.aborted || !bridge.comm_live;
  const controls = new Controls(panel, canvas, input);
  const screen = new Screen(canvas, (shot) => {
    panel.classList.toggle("gk-playing", Boolean(shot));
    controls.show(shot?.caption);
  });

  function send(kind, args = [], buffers = []) {
    if (!isDead()) bridge.send({ kind, args, taken, mark }, undefined, buffers);
  }

  function ask(...message) {
    mark = Math.max(mark + 1, Date.now());
    send(...message);
  }

  function input(kind, ...args) {
    ask(kind, args);
    patience ??= setTimeout(() => {
      patience = undefined;
      if (!isDead()) cover(WAITING);
      greet();
    }, PATIENCE);
    return mark;
  }

  async function greet(pause = PATIENCE) {
    if (isDead()) return;
    clearTimeout(retry);
    retry = setTimeout(greet, pause, 2 * pause);
    const latest = await find(bridgeId); // it is a new model if the kernel has announced it again
    bridge.off(listeners);
    bridge = latest.on(listeners);
    describe();
  }

  function describe() {
    const kept = store((key) => localStorage.getItem(key));
    ask("greeting", [{ ...describePage(panel), kept, request, has_notebook: Boolean(notebook) }]);
  }

  function store(use) {
    try {
      return bridge.get("kept_as") ? use(`geokit: ${bridge.get("kept_as")}`) : null;
    } catch {
      cover("This browser cannot keep your game. Use Save.");
      return null;
    }
  }

  function onMessage(message, buffers) {
    if (message.kind !== "download") inTurn(() => take(message, buffers?.[0]));
    else if (downloads.delete(message.heard)) download(panel, message.name, buffers); // every tab hears it
  }

  function inTurn(job) {
    painting = painting.then(job).catch((error) => {
      console.error(error);
      cover(`The picture failed: ${error.message}`);
    });
  }

  // A message with no data only asks whether the frame of that number has come.
  async function take({ number, is_fresh, is_packed, asks }, data) {
    if (signal.aborted) return;
    const canRead = data && (!is_packed || canUnpack());
    if (canRead && number > taken && (is_fresh || number === taken + 1)) {
      if (is_fresh) memory = new Uint8Array();
      const bytes = is_packed ? await unpack(bytesOf(data), memory) : bytesOf(data);
      memory = joined([memory.subarray(-MEMORY), bytes]);
      const end = bytes.indexOf(10) + 1;
      const frame = JSON.parse(new TextDecoder().decode(bytes.subarray(0, end)));
      if (is_fresh) screen.pictures.clear();
      await screen.paint(queue, frame, bytes.subarray(end));
      show(frame);
      if (!taken) start();
      taken = number;
    }
    if (number > taken) request = Math.random();
    if (number > taken && !retry) greet();
    else if (asks) requestAnimationFrame(() => send("taken")); // a tab that nobody can see asks for no more
  }

  function show(frame) {
    if (frame.heard) {
      heard = Math.max(heard, frame.heard);
      clearTimeout(retry);
      clearTimeout(patience);
      retry = patience = undefined;
      cover("");
    }
    if (heard >= mark && !screen.isHeld) screen.hand = { hover: screen.hand.hover };
    Object.assign(controls.states, frame.controls);
    screen.show(frame);
    controls.settle(heard);
    if (frame.kept && frame.kept !== notes.kept) store((key) => localStorage.setItem(key, frame.kept));
    if (frame.poster && notebook) replacePoster(notebook, model.get("_poster"), frame.poster);
    if ("covered_by" in frame && frame.covered_by !== notes.covered_by) openOver(frame.covered_by);
    if (frame.focus_calls > (notes.focus_calls ?? 0)) requestAnimationFrame(() => bringForward(panel, canvas));
    Object.assign(notes, frame);
  }

  function start() {
    watchKeys(panel, screen, notes, input, signal);
    watchPage(panel, describe, signal);
    panel.classList.add("gk-ready");
  }

  // A game may open a player in its own place.
  function openOver(otherId) {
    over?.abort();
    over = new AbortController();
    if (otherId) connect(view, otherId, over.signal).catch(console.error);
  }

  watchPointer(screen, input, signal);
  watchOwnButtons(panel, async (file) => {
    if (file.size > bridge.get("most_bytes")) ask("too_large", [file.name]);
    else ask("upload", [file.name], [await file.arrayBuffer()]);
  });
  panel.addEventListener("click", ({ target }) => {
    if (target.matches(".gk-download")) downloads.add(mark);
  });
  const onStored = ({ key, newValue }) => store((ours) => key === ours && ask("stored", [newValue])); // by another tab
  window.addEventListener("storage", onStored, { signal });

  // After a restart the last picture stays, but nothing can answer.
  function showRestart() {
    cover(STOPPED);
    el.classList.add("jupyter-widgets-disconnected"); // as on any widget, but anywidget leaves it out
    for (const part of panel.children) part.inert = part !== veil;
  }

  signal.addEventListener("abort", () => {
    over?.abort();
    bridge.off(listeners);
    panel.remove();
  });

  const opening = Uint8Array.from(atob(bridge.get("opening")), (letter) => letter.charCodeAt(0));
  if (opening.length && canUnpack()) inTurn(() => take({ number: 1, is_fresh: true, is_packed: true }, opening));
  inTurn(() => void greet()); // not awaited: no other panel should wait for this one's model
}
