"""The version of evotrail, which runs and reports record."""

VERSION = "0.5.0"
