// A student's work is only in the browser's storage. Ask to keep it, and warn them, as the browser may still refuse.
navigator.storage?.persist?.();

const waiting = setInterval(() => {
  if (window.jupyterapp?.commands.hasCommand("apputils:notify")) {
    clearInterval(waiting);
    jupyterapp.commands.execute("apputils:notify", {
      // JupyterLab cuts a message at 140 characters.
      message: "Your work is saved only in this browser, and Safari erases it after 7 days away. Keep a copy with File ▸ Download.",
      type: "warning",
      options: { autoClose: 30000 },
    });
  }
}, 500);
