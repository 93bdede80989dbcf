"""Where the rounds of a resampling run."""

from dataclasses import dataclass

from evotrail.model.errors import require


@dataclass(frozen=True)
class Workers:
    """The choice never changes a result."""

    jobs: int | None = None  # processes on this machine; by default all cores
    scheduler: str | None = None  # of a Dask cluster

    def __post_init__(self) -> None:
        jobs = self.jobs
        require(jobs is None or jobs == -1 or 1 <= jobs <= 1024, "--jobs must be from 1 to 1,024.")
        require(not (jobs and self.scheduler), "Give --jobs or --scheduler, not both.")
