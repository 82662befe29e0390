"""A picture that saves itself to a file, and shows itself in a notebook."""

import io
import os
from abc import ABC, abstractmethod
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import jinja2
from matplotlib.figure import Figure

from linkpred_neo4j.drawing import style
from linkpred_neo4j.errors import InputError
from linkpred_neo4j.feedback import note
from linkpred_neo4j.output import whole_file

FORMATS = ("png", "svg", "html")
PRINT_DPI, SCREEN_DPI = 300, 110

_pages = jinja2.Environment(
    loader=jinja2.PackageLoader(__package__, "."),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
)


def check_format(path: str | os.PathLike[str]) -> str:
    """Give the format that a file's name asks for."""
    format = Path(path).suffix.lower().removeprefix(".")
    if format not in FORMATS:
        raise InputError(
            f"Cannot tell what kind of picture {os.fspath(path)!r} should be. "
            "End its name with .png, .svg or .html."
        )
    return format


class Picture(ABC):
    """`caption` says how to read the picture, and what it leaves out."""

    def __init__(self, title: str, caption: str, labels: Iterable[str]) -> None:
        self.title = title
        self.caption = caption
        self._fonts, self._unwritable = style.fonts_for([title, caption, *labels])

    def __repr__(self) -> str:
        return f"<Picture {self.title!r}>"

    def save(self, path: str | os.PathLike[str], *, dpi: float = PRINT_DPI) -> Path:
        """Write a `.png`, `.svg` or `.html` file, whole or not at all."""
        format, path = check_format(path), Path(path).expanduser()
        content = self.html().encode() if format == "html" else self._image(format, dpi)
        with whole_file(path) as stream:
            stream.write(content)
        return path

    def figure(self) -> Figure:
        """Draw a new Matplotlib figure. Save it with `bbox_inches="tight"`."""
        with style.styled(self._fonts):
            figure = self._draw()
            style.add_heading(figure, self.title, self.caption)
        return figure

    def html(self) -> str:
        """Give a web page that needs no other file and no network."""
        svg = self._image("svg", PRINT_DPI).decode()
        return self._page("image.html", svg=svg[svg.index("<svg") :])

    @abstractmethod
    def _draw(self) -> Figure: ...

    def _page(self, template: str, **context: Any) -> str:
        return _pages.get_template(template).render(picture=self, style=style, **context)

    def _image(self, format: str, dpi: float) -> bytes:
        if format == "png" and self._unwritable:
            note(
                f"No installed font has {''.join(sorted(self._unwritable)[:5])!r}. "
                "Install one, or save the picture as .svg or .html."
            )
        stream = io.BytesIO()
        with style.styled(self._fonts):
            # Without a date, the same picture is the same file.
            self.figure().savefig(
                stream, format=format, dpi=dpi, bbox_inches="tight", metadata={"Date": None}
            )
        return stream.getvalue()

    def _repr_png_(self) -> bytes:
        return self._image("png", SCREEN_DPI)
