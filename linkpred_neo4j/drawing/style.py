"""What all pictures share: colours, fonts, and a sheet that is measured in points."""

import re
import textwrap
import threading
import warnings
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any

import matplotlib.style
from matplotlib import font_manager
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.textpath import text_to_path

# From the palette of Okabe and Ito, which colour-blind readers can tell apart.
BLUE, SKY, VERMILION, GREEN, YELLOW = "#0072B2", "#56B4E9", "#D55E00", "#009E73", "#F0E442"
INK, MUTED, GREY, FAINT = "#1A1A1A", "#555555", "#999999", "#E5E5E5"

LONGEST_LABEL = 28
_FONT = "DejaVu Sans"
_SETTINGS: dict[str, Any] = {
    "font.size": 9,
    "text.color": INK,
    "text.hinting": "no_hinting",
    "text.parse_math": False,
    "legend.frameon": False,
    "svg.fonttype": "none",
    "svg.hashsalt": "linkpred-neo4j",
}
# Matplotlib's settings are global.
_drawing = threading.RLock()


def label(text: str, longest: int = LONGEST_LABEL) -> str:
    """Make one short line that XML can hold. Names often differ at the end, so that is kept."""
    line = re.sub(r"[\s\x00-\x1f\x7f-\x9f\u202a-\u202e\ufffe\uffff]+", " ", text)
    return line if len(line) <= longest else f"{line[: longest - 9]}…{line[-8:]}"


def fonts_for(texts: Iterable[str]) -> tuple[list[str], set[str]]:
    """Choose installed fonts that between them can write the texts, and give what none can."""
    missing = {char for text in texts for char in text if char.isprintable() and not char.isascii()}
    families = [_FONT]
    regular = (
        font
        for font in font_manager.fontManager.ttflist
        # Matplotlib's last resort has a box for every character.
        if font.style == "normal" and font.weight in (400, 500) and "Last Resort" not in font.name
    )
    for font in sorted(
        regular, key=lambda one: (one.name != _FONT, "Sans" not in one.name, one.name)
    ):
        if not missing:
            break
        # Matplotlib still lists a font that has been removed, or that it cannot draw.
        with suppress(OSError, RuntimeError):
            face = font_manager.get_font(font.fname)
            if covered := {char for char in missing if face.get_char_index(ord(char))}:
                families.append(font.name)
                missing -= covered
    return list(dict.fromkeys(families)), missing


@contextmanager
def styled(fonts: list[str]) -> Iterator[None]:
    """Draw in this style, whatever the user's own Matplotlib settings are."""
    settings = _SETTINGS | {"font.family": [*fonts, "sans-serif"]}
    with _drawing, matplotlib.style.context(["default", settings]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        yield


def text_width(text: str, size: float) -> float:
    font = font_manager.FontProperties(size=size)
    return float(text_to_path.get_text_width_height_descent(text, font, False)[0])


def sheet(low: Sequence[float], high: Sequence[float]) -> tuple[Figure, Axes]:
    """Make a figure between two corners, whose coordinates are points."""
    figure = Figure(((high[0] - low[0]) / 72, (high[1] - low[1]) / 72))
    axes = figure.add_axes((0, 0, 1, 1), xlim=(low[0], high[0]), ylim=(low[1], high[1]))
    axes.set_axis_off()
    return figure, axes


def add_heading(figure: Figure, title: str, caption: str) -> None:
    """Write the title above all that is drawn, and the caption below it."""
    drawn = figure.get_tightbbox()
    letters = int(max(drawn.width, 5) * 72 / 4.4)
    width, height = figure.get_size_inches()
    left, lines = drawn.x0 / width, textwrap.fill(caption, letters)
    figure.text(left, (drawn.y1 + 0.12) / height, title, size=12, va="bottom")
    figure.text(left, (drawn.y0 - 0.08) / height, lines, size=8, color=MUTED, va="top")
