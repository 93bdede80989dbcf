"""What the user says about a study's files."""

from dataclasses import dataclass, field
from pathlib import Path

from evotrail.loaders.driver_lists import DriverList, driver_list
from evotrail.loaders.genes import Symbols


@dataclass
class LoadOptions:
    symbols: Symbols = field(default_factory=Symbols)
    drivers: DriverList = field(default_factory=lambda: driver_list(None, Symbols()))
    keep_names: bool = False
    format: str | None = None
    clinical: list[Path] = field(default_factory=list)
    endpoints: list[str] = field(default_factory=list)
    ccf: Path | None = None
    trees: Path | None = None
    segments: list[Path] = field(default_factory=list)
    purity: list[Path] = field(default_factory=list)
    skip_segments: bool = False
    columns: list[str] = field(default_factory=list)  # ROLE=HEADING
    panels: list[str] = field(default_factory=list)
    objects: list[str] = field(default_factory=list)  # of an R file
    pass_only: bool = False
    keep_filtered: bool = False
