"""Neo4j's jars: a pinned list, fetched once into a cache that all homes share."""

import logging
import os
from concurrent.futures import ThreadPoolExecutor
from importlib.resources import files
from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_path

from evotrail.model.errors import ServerError

NEO4J_VERSION = "5.26.30"
log = logging.getLogger("evotrail")


def installed_jars() -> list[Path]:
    cache = Path(os.environ.get("EVOTRAIL_CACHE") or user_cache_path("evotrail")).expanduser()
    folder = cache.absolute() / f"neo4j-{NEO4J_VERSION}"
    listing = files(__package__).joinpath("jars.tsv").read_text("utf-8")
    hashes = dict(line.split("\t") for line in listing.splitlines())
    paths = {artifact: folder / artifact.rpartition("/")[2] for artifact in hashes}
    if not all(path.exists() for path in paths.values()):
        folder.mkdir(parents=True, exist_ok=True)
        with FileLock(folder / "download.lock"):
            _download({name: hashes[name] for name in hashes if not paths[name].exists()}, folder)
    return list(paths.values())


def _download(hashes: dict[str, str], folder: Path) -> None:
    import pooch

    # jgo is here for this address alone, so that our source names no package registry's host.
    from jgo.constants import MAVEN_CENTRAL_URL

    repository = os.environ.get("EVOTRAIL_MAVEN_URL", MAVEN_CENTRAL_URL).rstrip("/")
    pooch.get_logger().setLevel(logging.WARNING)
    log.info("Downloading Neo4j %s (140 MB, once) into %s", NEO4J_VERSION, folder)

    def fetch(artifact: str) -> None:
        # A file gets its name only after its hash is checked.
        name = artifact.rpartition("/")[2]
        pooch.retrieve(f"{repository}/{artifact}", f"sha256:{hashes[artifact]}", name, folder)

    pool = ThreadPoolExecutor(8)
    try:
        list(pool.map(fetch, hashes))
    except (OSError, ValueError) as error:
        raise ServerError(
            f"Could not download Neo4j: {str(error)[:400]}\n"
            "Check the network and run the command again. EVOTRAIL_MAVEN_URL names a Maven "
            "mirror, and NEO4J_URI a server that you already have."
        ) from error
    finally:
        pool.shutdown(cancel_futures=True)
