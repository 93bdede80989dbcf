"""The public workflows. Each module adds its commands to the connection as methods."""

from evotrail.workflows.ascetic import Ascetic
from evotrail.workflows.classifying import Classifying
from evotrail.workflows.comparing import Comparing
from evotrail.workflows.demo import Demo
from evotrail.workflows.exporting import Exporting
from evotrail.workflows.forecasting import Forecasting
from evotrail.workflows.mining import Mining
from evotrail.workflows.people import People
from evotrail.workflows.querying import Querying
from evotrail.workflows.signatures import Signatures
from evotrail.workflows.studies import Studies
from evotrail.workflows.trajectory import Trajectory


class Connection(
    Demo,
    Studies,
    People,
    Ascetic,
    Signatures,
    Classifying,
    Trajectory,
    Mining,
    Forecasting,
    Exporting,
    Comparing,
    Querying,
):
    """What `evotrail.connect()` returns."""
