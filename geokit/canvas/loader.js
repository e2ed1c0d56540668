// Each widget carries only this. The rest of the script is in a model that they all share.
export default {
  render({ model, el }) {
    const life = new AbortController();

    // If the page never heard of a model, the kernel is asked to announce it again.
    async function find(id, pause = 1000) {
      try {
        return await model.widget_manager.get_model(id);
      } catch {
        life.signal.throwIfAborted();
        model.send({ missing: id });
        await new Promise((resolve) => setTimeout(resolve, pause));
        return find(id, 2 * pause);
      }
    }

    async function start() {
      const script = await find(model.get("_models")[0]);
      script.loaded ??= import(URL.createObjectURL(new Blob([script.get("source")], { type: "text/javascript" })));
      await (await script.loaded).mount({ model, el, find }, script.get("styles"), life.signal);
    }
    start().catch((error) => (el.textContent = `The widget could not start: ${error.message}`));
    return () => life.abort();
  },
};
