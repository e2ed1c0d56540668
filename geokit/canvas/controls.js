// Buttons, menus, text and the boxes round them. controls.py describes each as an element, and this keeps it so.

class Controls {
  elements = {};
  states = {}; // by id, as the kernel last described them
  shown = {}; // the same, but during a film a shot's caption stands in for some of the text
  edited = null; // a field or a slider whose new value the kernel has not been told
  awaited = 0; // the mark of the last value that it was told, until it answers

  constructor(panel, canvas, input) {
    Object.assign(this.elements, { panel, canvas });
    this.input = input;
    panel.addEventListener("click", ({ target }) => {
      if (target.matches("button[data-control]:not(.gk-upload, .gk-full)")) input("use", target.dataset.control);
    });
    panel.addEventListener("input", ({ target }) => {
      if (!target.dataset.control) return;
      this.edited = target;
      if (target.type === "range" && !this.awaited) this.sendEdited();
    });
    for (const type of ["change", "focusout"]) panel.addEventListener(type, () => this.sendEdited());
  }

  sendEdited() {
    if (this.edited) this.awaited = this.input("use", this.edited.dataset.control, this.edited.value);
    this.edited = null;
  }

  // Once the kernel has answered, a slider that is being dragged sends its next value. Otherwise the kernel's values show.
  settle(heard) {
    if (heard < this.awaited) return;
    this.awaited = 0;
    if (this.edited?.type === "range") return this.sendEdited();
    for (const [id, { value }] of Object.entries(this.shown)) {
      const element = this.elements[id];
      if (value && element !== this.edited && element.value !== value) element.value = value;
    }
  }

  elementOf(id) {
    return (this.elements[id] ??= document.createElement(this.states[id].tag));
  }

  show(caption = {}) {
    for (const [id, described] of Object.entries(this.states)) {
      const state = id in caption ? { ...described, html: caption[id] } : described;
      if (state !== this.shown[id]) this.change(this.elementOf(id), this.shown[id] ?? {}, state);
      this.shown[id] = state;
    }
  }

  // Only what differs is touched, so that the focus, a scroll position and an open menu all stay.
  change(element, old, { classes, attributes, html, children }) {
    element.classList.remove(...(old.classes ?? []));
    element.classList.add(...classes);
    for (const name in { ...old.attributes, ...attributes }) {
      if (!(name in attributes)) element.removeAttribute(name);
      else if (attributes[name] !== old.attributes?.[name]) element.setAttribute(name, attributes[name]);
    }
    if (html !== old.html) element.innerHTML = html;
    for (const id of old.children ?? []) {
      if (!children.includes(id) && this.elements[id].parentNode === element) this.elements[id].remove();
    }
    children.forEach((id, place) => {
      const child = this.elementOf(id);
      if (element.children[place] !== child) element.insertBefore(child, element.children[place] ?? null);
    });
  }
}
