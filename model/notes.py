"""What a user must know to read a result rightly."""

import logging

log = logging.getLogger("evotrail")


class Notes:
    """Each note travels with the result, and is logged as it arises.

    A read may run twice, so a note that comes again counts once.
    """

    def __init__(self, quiet: bool = False) -> None:
        self._quiet = quiet
        self.texts: list[str] = []
        self.warnings: set[str] = set()

    def inform(self, text: str) -> None:
        """Says what was done, or who was left out."""
        self._add(text, logging.INFO)

    def warn(self, text: str) -> None:
        """Says why the result may mislead."""
        self.warnings.add(text)
        self._add(text, logging.WARNING)

    def _add(self, text: str, level: int) -> None:
        if text not in self.texts:
            self.texts.append(text)
            log.log(logging.DEBUG if self._quiet else level, "%s", text, extra={"is_note": True})
