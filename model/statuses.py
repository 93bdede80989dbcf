"""What the evidence for a pattern amounts to."""

from enum import StrEnum


class Status(StrEnum):
    """From the weakest claim to the strongest. A longer pattern has its orders' first."""

    CONFLICTING = "conflicting"
    REVERSED = "reversed"
    NOT_INFORMATIVE = "not informative"
    UNCLEAR = "no clear direction"
    CHANCE = "no more than chance"
    SIGNIFICANT = "significant"
    POOLED_ONLY = "pooled only"
    ONE_STUDY = "one study only"
    REPLICATED = "replicated"


MEANINGS = {
    Status.CONFLICTING: "Studies show it both ways round, and differ more than studies usually do.",
    Status.REVERSED: "The evidence is for the reverse order.",
    Status.NOT_INFORMATIVE: "No carrier's data bear on it.",
    Status.UNCLEAR: "The data cannot tell which comes first.",
    Status.CHANCE: "It is no commoner than if drivers were placed at random.",
    Status.SIGNIFICANT: "These patients show it beyond chance.",
    Status.POOLED_ONLY: "All carriers together show it, but the studies do not confirm each other.",
    Status.ONE_STUDY: "One study shows it, and no other confirms it.",
    Status.REPLICATED: "Two studies or more show it, each by itself, and so do all together.",
}
