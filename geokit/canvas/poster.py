"""A widget's last picture, as an output of its own. It is what shows when the widget's kernel is gone."""

from IPython.display import display

from geokit.canvas.inline import img_of, is_light
from geokit.canvas.panel import Panel

REST = 3  # seconds without a change, after which the picture is brought up to date
# It hides behind a widget that is alive. Otherwise it hides Jupyter's "model not found".
STYLE = """<style>
.jp-OutputArea-child:has(.gk-poster):has(+ * .gk),
.jp-OutputArea-child:has(.gk-poster) + * .jp-OutputArea-output.lm-Panel:not(:has(*)) { display: none; }
.gk-poster { animation: gk-wait 0.8s step-end; }
@keyframes gk-wait { from { height: 0; overflow: hidden; } }
</style>"""


class Poster:
    def __init__(self, panel: Panel, description: str, name: str) -> None:
        self.panel, self.description, self.name = panel, description, name
        self.shown, panel.bridge.poster = self._bundle(), name
        self.handle = display(self.shown, raw=True, display_id=True)
        panel.watchers.append(self._put_off)

    def _bundle(self) -> dict[str, str]:
        scene = self.panel.portrait()
        picture = img_of(scene, self.description.strip("<>")) if scene else ""
        words = "<p><b>Run this cell to play.</b></p>"
        html = f'<div class="gk-poster gk-poster-{self.name}">{STYLE}{words}{picture}</div>'
        return {"text/html": html, "text/plain": "Run this cell to play."}

    def _put_off(self) -> None:
        if self.panel.timers.loop and self.panel.page:
            self.panel.timers.at(self.panel.now() + REST, self._update)

    def _update(self) -> None:
        scene = self.panel.portrait()
        if self.panel.is_running or not scene or not is_light(scene):
            return
        if (bundle := self._bundle()) != self.shown:
            self.shown = bundle
            self.handle.update(bundle, raw=True)
