"""The largest inputs accepted. Each is above real use, and listed in docs/limits.md."""

FILE_BYTES = 2_000_000_000  # after decompression
NAME_LENGTH = 500
SAMPLES_PER_PATIENT = 500
GENOTYPES_PER_PATIENT = 5_000  # samples that each count the cells of one genotype
CLONES_PER_PATIENT = 500
ORDERED_DRIVERS = 1_000  # a patient with more is stored, without relations
TREES_PER_PATIENT = 10_000
CLOSURE_STEPS = 2_000_000  # trees × clones with drivers × all clones, for one patient
ARCHIVE_BYTES = 8_000_000_000  # of the files that are used, unpacked
FILES = 200_000  # in a folder or an archive
ASCETIC_GENES = 500
PAIRED_PATIENTS = 3_000  # in a table with a row for each pair
PATTERN_SIZE = 10
SET_GENES = 25_000
