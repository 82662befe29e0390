"""Imports run one way."""

import ast
from pathlib import Path

import linkpred_neo4j

PACKAGE = Path(linkpred_neo4j.__file__).parent
LAYERS = [
    {"__main__"},
    {"cli", "__init__"},
    {"api", "spark"},
    {"learning", "auditing", "drawing", "browsing"},
    {"scoring"},
    {"storing"},
    {"reading", "output"},
    {"server", "connection"},
    {"templates", "results", "times", "feedback"},
    {"errors"},
]
DEPTH = {name: depth for depth, layer in enumerate(LAYERS) for name in layer}


def test_no_module_imports_a_layer_above_its_own():
    upward = []
    for path in PACKAGE.rglob("*.py"):
        own = path.relative_to(PACKAGE).with_suffix("").parts[0]
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.ImportFrom) and node.module.startswith(PACKAGE.name):
                for imported in node.names:
                    layer = [*node.module.split("."), imported.name][1]
                    if DEPTH[layer] < DEPTH[own]:
                        upward.append(f"{path.name} imports {node.module}")

    assert upward == []
