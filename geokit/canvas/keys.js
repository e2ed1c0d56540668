// Keys and focus. A key meant for the panel must never reach the notebook, where "d d" deletes a cell.

function bringForward(panel, canvas, pagesLeft = 50) {
  // JupyterLab 4.4 folds away the cells that are far off the screen, so turn the pages until this one unfolds.
  const cell = panel.closest(".jp-Cell");
  const scroller = panel.closest(".jp-WindowedPanel-outer");
  const isUnfolded = (each) => each.offsetHeight > 0 && each.style.opacity !== "0";
  const shown = scroller && [...scroller.querySelectorAll(".jp-Cell")].find(isUnfolded);
  if (shown && !isUnfolded(cell) && pagesLeft) {
    const direction = Math.sign(cell.dataset.windowedListIndex - shown.dataset.windowedListIndex);
    scroller.scrollTop += direction * scroller.clientHeight;
    setTimeout(bringForward, 100, panel, canvas, pagesLeft - 1);
    return;
  }
  canvas.focus({ preventScroll: true });
  panel.scrollIntoView({ block: "nearest" });
}

function watchKeys(panel, screen, notes, input, signal) {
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
    if (pick(event)) event.preventDefault();
    if (event.defaultPrevented || event.target === canvas) focus();
  });
  listen("click", (event) => {
    if (!panel.contains(event.target)) return;
    const byKeyboard = event.detail === 0;
    if (byKeyboard ? pick(event) : !event.target.matches("input, select, option")) focus();
  });
  panel.addEventListener("change", ({ target }) => {
    if (target.matches("select") && !usesKeys) focus();
  });

  // Escape, Shift+Enter and Ctrl+S are the notebook's. VS Code and Colab, which have no such cell, hear them anyway.
  function passToCell(event) {
    if (!cell()) return;
    event.preventDefault();
    event.stopPropagation();
    isAwaited = false;
    cell().focus({ preventScroll: true });
    cell().dispatchEvent(new KeyboardEvent("keydown", event));
  }

  listen("keydown", (event) => {
    if (!event.isTrusted && event.target === cell()) return; // from passToCell
    usesKeys = true;
    const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
    const command = event.ctrlKey || event.metaKey;
    const isOurs = !command && !event.altKey && notes.shortcuts.includes(key);
    if (!panel.contains(event.target)) {
      const isMeantForUs = !command && (key === "d" || (isOurs && key !== "Enter"));
      isAwaited &&= isMeantForUs && event.target === cell() && canvas.offsetParent !== null;
      if (!isAwaited) return;
      focus();
    }
    if (key === "Escape" || (key === "Enter" && (event.shiftKey || command))) return passToCell(event);
    if (command && key === "s") {
      passToCell(event);
      return focus();
    }
    if (command || key === "Tab" || event.target.matches("input, select")) return;
    event.stopPropagation(); // VS Code acts on every key that reaches the window
    const isPressing = event.target.matches("button") && (key === " " || key === "Enter");
    if (isPressing || !isOurs) return;
    event.preventDefault();
    event.stopImmediatePropagation(); // a cell may hold two panels
    if (!(event.repeat && screen.reel.some((shot) => shot.is_firm))) input("key", key);
  });

  // Run All scrolls to the last cell before its output exists, which would leave a game half off the screen.
  if (cell()?.matches(".jp-mod-active")) setTimeout(() => panel.scrollIntoView({ block: "nearest" }), 150);
}
