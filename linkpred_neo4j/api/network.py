"""One network, loaded or attached."""

from linkpred_neo4j.api.asking import Asking
from linkpred_neo4j.api.evaluating import Evaluating
from linkpred_neo4j.api.keeping import Keeping
from linkpred_neo4j.api.showing import Showing
from linkpred_neo4j.api.training import Training


class Network(Asking, Evaluating, Keeping, Showing, Training):
    """A network in a database. Its answers are live, and it is safe to share between threads.

    Get one from `Database.load`, `Database.attach` or `Database.network`.
    """
