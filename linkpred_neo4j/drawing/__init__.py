"""Pictures of predictions: as PNG, as SVG, and as a web page that works offline."""

from linkpred_neo4j.drawing.picture import Picture, check_format

__all__ = ["Picture", "check_format"]
