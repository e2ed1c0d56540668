// Keys and focus. A key meant for the panel must never reach the notebook, where "d d" deletes a cell.

function watchKeys(model, panel, screen, input, signal) {
  const { canvas } = screen;
  const focus = () => canvas.focus({ preventScroll: true });
  const listen = (type, handler) => window.addEventListener(type, handler, { capture: true, signal });
  const cell = () => panel.closest(".jp-Cell");
  panel.dataset.lmSuppressShortcuts = "true";

  // Running a cell leaves the focus on the cell. Until the user turns to something else, keys are for the panel.
  let isAwaited = true;
  let usesKeys = false;

  // A legend is redrawn as the run plays, so it answers to the press: the release may find it gone.
  function pick(event) {
    const name = event.target.closest("[data-pick]")?.dataset.pick;
    if (name !== undefined) input("pick", name);
    return name !== undefined;
  }
  listen("pointerdown", (event) => {
    isAwaited = usesKeys = false;
    if (!panel.contains(event.target)) return;
    if (pick(event)) event.preventDefault(), focus();
    else if (event.target === canvas) focus();
  });
  listen("click", (event) => {
    if (!panel.contains(event.target)) return;
    const byKeyboard = event.detail === 0;
    if (byKeyboard ? pick(event) : !event.target.closest("input, select, label, .noUi-target")) focus();
  });
  listen("change", (event) => panel.contains(event.target) && event.target.matches("select") && !usesKeys && focus());

  listen("keydown", (event) => {
    if (!event.isTrusted && event.target === cell()) return; // passed on below
    usesKeys = true;
    const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
    const command = event.ctrlKey || event.metaKey;
    const isOurs = !command && !event.altKey && model.get("shortcuts").includes(key);
    if (!panel.contains(event.target)) {
      isAwaited &&= event.target === cell() && canvas.offsetParent !== null;
      if (!isAwaited || command || !(key === "d" || (isOurs && key !== "Enter"))) return (isAwaited = false);
      focus();
    }
    if (key === "Escape" || (key === "Enter" && (event.shiftKey || command)) || (command && key === "s")) {
      if (!cell()) return; // VS Code and Colab hear these by themselves
      event.preventDefault();
      event.stopPropagation();
      isAwaited = false;
      cell().focus({ preventScroll: true });
      cell().dispatchEvent(new KeyboardEvent("keydown", event));
      if (key === "s") focus();
      return;
    }
    const isTyping = event.target.matches("input, select, .noUi-handle");
    const isPressing = event.target.matches("button") && (key === " " || key === "Enter");
    if (command || key === "Tab") return;
    if (!isTyping) event.stopPropagation(); // VS Code acts on every key that reaches the window
    if (isTyping || isPressing || !isOurs) return;
    event.preventDefault();
    event.stopImmediatePropagation(); // a cell may hold two panels
    if (!(event.repeat && screen.reel.some((shot) => shot.is_firm))) input("key", key);
  });

  function onFocusCall() {
    focus();
    panel.scrollIntoView({ block: "nearest" });
  }
  model.on("change:focus_calls", () => signal.aborted || requestAnimationFrame(onFocusCall));
  if (model.get("focus_calls")) onFocusCall();
  // Run All scrolls to the last cell before its output exists, which would leave a game half off the screen.
  if (cell()?.matches(".jp-mod-active")) setTimeout(() => panel.scrollIntoView({ block: "nearest" }), 150);
}
