"""Stores and reads the user's own sets of genes."""

from evotrail.cypher.transaction import Transaction


def read_sets(tx: Transaction) -> dict[str, list[str]]:
    return {row["name"]: row["genes"] for row in tx.rows("sets/list")}


def store_set(tx: Transaction, name: str, genes: list[str]) -> None:
    tx.run("sets/store", name=name, genes=genes)


def drop_set(tx: Transaction, name: str) -> None:
    tx.run("sets/drop", name=name)
