"""sets: the built-in pathways, and the user's own sets of genes."""

import re

import pandas as pd

from evotrail.cypher import gene_sets
from evotrail.cypher.lookup import known_drivers
from evotrail.cypher.transaction import Transaction
from evotrail.loaders.genes import Symbols
from evotrail.model import limits
from evotrail.model.alterations import Alteration
from evotrail.model.errors import require
from evotrail.model.levels import SET_SUFFIX, pathways, set_key
from evotrail.model.names import require_name, suggestion
from evotrail.workflows.session import Session


def all_sets(tx: Transaction) -> dict[str, list[str]]:
    """Their genes, by the names that patterns have."""
    sets = pathways() | gene_sets.read_sets(tx)
    return {name + SET_SUFFIX: genes for name, genes in sets.items()}


def list_sets(session: Session) -> pd.DataFrame:
    rows = [
        (name, source, len(genes), genes)
        for source, sets in (
            ("yours", session.read(gene_sets.read_sets)),
            ("Sanchez-Vega et al. 2018", pathways()),
        )
        for name, genes in sets.items()
    ]
    return pd.DataFrame(rows, columns=["name", "source", "size", "genes"])


def add_set(session: Session, name: str, written: list[str], replace: bool) -> pd.DataFrame:
    name = re.sub(f"(?i){SET_SUFFIX}$", "", name.strip())
    require_name(name, "set's name")
    require(set_key(name), "A set's name needs a letter or a digit.")
    require(set_key(name) not in map(set_key, pathways()), f"{name} is built in; choose another.")
    require(0 < len(written) <= limits.SET_GENES, f"A set has 1 to {limits.SET_GENES:,} genes.")
    for gene in written:
        require_name(gene, "gene")

    def write(tx: Transaction) -> tuple[list[str], list[str]]:
        drivers = known_drivers(tx)
        names = {*drivers, *filter(None, (Alteration.parse(name).gene for name in drivers))}
        known, symbols = {name.casefold(): name for name in sorted(names)}, Symbols()

        def as_stored(gene: str) -> str:
            current = symbols.name(gene)
            found = known.get(gene.casefold()) or known.get(current.casefold())
            return gene if gene in names else found or current.upper()

        genes = sorted(set(map(as_stored, written)))
        for other, stored in gene_sets.read_sets(tx).items():
            if set_key(other) == set_key(name):
                require(replace or stored == genes, f"{other} has other genes. Add --replace.")
                gene_sets.drop_set(tx, other)
        gene_sets.store_set(tx, name, genes)
        return genes, [gene for gene in genes if gene not in names]

    genes, unknown = session.write(write)
    if unknown:
        session.notes.warn(f"No study has these as drivers yet: {', '.join(unknown[:50])}.")
    session.notes.inform(f"In a pattern, write {name}{SET_SUFFIX}.")
    return pd.DataFrame([{"name": name, "source": "yours", "size": len(genes), "genes": genes}])


def drop_set(session: Session, name: str) -> None:
    def write(tx: Transaction) -> None:
        stored = {set_key(other): other for other in gene_sets.read_sets(tx)}
        hint = suggestion(name, list(stored.values()))
        require(set_key(name) in stored, f"You have no set called {name!r}.{hint}")
        gene_sets.drop_set(tx, stored[set_key(name)])

    session.write(write)
