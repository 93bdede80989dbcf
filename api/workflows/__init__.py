"""The public workflows. Each module adds its commands to the connection as methods."""

from evotrail.workflows.demo import Demo
from evotrail.workflows.people import People
from evotrail.workflows.querying import Querying
from evotrail.workflows.studies import Studies


class Connection(Demo, Studies, People, Querying):
    """What `evotrail.connect()` returns."""
