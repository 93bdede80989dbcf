"""A third method, whole: each patient's orders, of which the cohort's are counted."""

from dataclasses import dataclass

from msgspec import Struct

from evotrail.cypher import cohorts, runs
from evotrail.model.runs import Fit
from evotrail.workflows.methods.method import Method


@dataclass(frozen=True)
class ToySettings:
    most_orders: int = 10  # of one patient


class ToyFacts(Struct):
    patients: int


class Toy(Method):
    name, title, settings = "toy", "Toy", ToySettings

    def read(self, tx, run, settings, among):
        return cohorts.read_orders(tx, run.inputs, among=among), settings

    def fit(self, task, workers):
        patients, settings = task
        return [
            Fit(p.study, p.patient, observed=sorted(p.relations.orders())[: settings.most_orders])
            for p in patients
        ]

    def facts(self, result):
        return ToyFacts(len(result))

    def store(self, tx, run, result):
        runs.store_fits(tx, run, result)
        runs.store_consensus(tx, run, None, {})


METHOD = Toy()
