"""The reading rules that each release lacked, as its studies and models get for `read_without`."""

LACKING_IN_0_2 = (
    "extra-rows",
    "stored-formats",
    "local-times",
    "irregular-dates",
    "codes-and-counts",
    "row-numbers",
    "named-roles",
    "merged-labels",
    "free-text",
    "class-in-name",
)
LACKING_IN_0_1 = (*LACKING_IN_0_2, "single-quotes", "declared-types")
LACKING_IN_MODELS_OF_0_1 = (*LACKING_IN_0_1, "near-labels", "training-units")
"""These rules need what a model notes of its training file, which a new fit of the study has."""
