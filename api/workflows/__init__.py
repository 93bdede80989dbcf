"""The public workflows. Each module adds its commands to the connection as methods."""

from evotrail.workflows.ascetic import Ascetic
from evotrail.workflows.classifying import Classifying
from evotrail.workflows.demo import Demo
from evotrail.workflows.people import People
from evotrail.workflows.querying import Querying
from evotrail.workflows.signatures import Signatures
from evotrail.workflows.studies import Studies


class Connection(Demo, Studies, People, Ascetic, Signatures, Classifying, Querying):
    """What `evotrail.connect()` returns."""
