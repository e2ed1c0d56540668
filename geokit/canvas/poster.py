"""A widget's last picture, as an output of its own. It is what shows when the widget's kernel is gone."""

from IPython.display import display

from geokit.canvas.inline import img_of, is_light
from geokit.canvas.panel import Panel
from geokit.canvas.scene import Scene

REST = 1  # seconds without a change, after which the picture is brought up to date
# It hides behind a widget that is alive. Otherwise it hides Jupyter's "model not found".
STYLE = """<style>
.jp-OutputArea-child:has(.gk-poster):has(+ * .gk),
.jp-OutputArea-child:has(.gk-poster) + * .jp-OutputArea-output.lm-Panel:not(:has(*)) { display: none; }
.gk-poster { animation: gk-wait 0.8s step-end; }
@keyframes gk-wait { from { height: 0; overflow: hidden; } }
</style>"""
WORDS = "<b>Run this cell to play.</b> Run the cells above it first, if you have not yet."


class Poster:
    """A picture of many shapes is slow to make, so that is made only once, and says that it shows the start."""

    def __init__(self, panel: Panel, description: str, name: str) -> None:
        self.panel, self.description, self.name = panel, description, name
        scene = panel.portrait()
        if scene and not is_light(scene):
            self.shown = self.if_heavy = self._html(scene, " The picture shows how it started.")
        else:
            self.shown, self.if_heavy = self._html(scene), self._html(None)
        self.handle = display(self._bundle(), raw=True, display_id=True)
        panel.watchers.append(self._put_off)

    def _html(self, scene: Scene | None, remark: str = "") -> str:
        picture = img_of(scene, self.description.strip("<>")) if scene else ""
        return f'<div class="gk-poster gk-poster-{self.name}">{STYLE}<p>{WORDS}{remark}</p>{picture}</div>'

    def _bundle(self) -> dict[str, str]:
        return {"text/html": self.shown, "text/plain": "Run this cell to play."}

    def _put_off(self) -> None:
        if self.panel.timers.loop and self.panel.page:
            self.panel.timers.at(self.panel.now() + REST, self._update)

    def _update(self) -> None:
        if self.panel.is_running:
            return
        scene = self.panel.portrait()
        html = self._html(scene) if scene and is_light(scene) else self.if_heavy
        if html == self.shown:
            return
        self.shown = html
        if self.panel.page.get("has_notebook"):  # a display update would go nowhere after a reload
            self.panel.notes["poster"] = html
            self.panel.refresh()
        else:
            self.handle.update(self._bundle(), raw=True)
