"""The public workflows. Each module adds its commands to the connection as methods."""

from evotrail.workflows.demo import Demo
from evotrail.workflows.querying import Querying


class Connection(Demo, Querying):
    """What `evotrail.connect()` returns."""
