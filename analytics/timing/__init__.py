"""Copy number as a clock inside the trunk, and the timeline of a cohort."""
