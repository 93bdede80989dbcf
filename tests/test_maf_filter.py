"""Which rows of a MAF its FILTER column leaves out."""

import pytest

from tests.helpers import read, write

FLAGS = {
    "PASSED": "PASS",
    "BLANK": ".",
    "SAMPLE": "wga,nonpreferredpair",
    "UNKNOWN": "Mine;wga",
    "OXOG": "wga|OxoG",
    "STRAND": "PASS;StrandBias",
    "COMMON": "oxog,^common_in_exac",
}


def maf(folder):
    rows = [f"{gene} S {flags}" for gene, flags in FLAGS.items()]
    return write(folder, "x.maf", "Hugo_Symbol Tumor_Sample_Barcode FILTER", *rows)


@pytest.mark.parametrize(
    "options, kept", [({}, 4), ({"pass_only": True}, 2), ({"keep_filtered": True}, 7)]
)
def test_which_rows_stay(tmp_path, options, kept):
    (patient,) = read(maf(tmp_path), **options).patients
    assert {variant.alteration for variant in patient.variants} == set(list(FLAGS)[:kept])


def test_the_summary_counts_by_flag_and_names_the_unknown(tmp_path):
    study = read(maf(tmp_path))
    assert study.left_out == {
        "FILTER marks an artefact (oxog)": 1,
        "FILTER marks an artefact (strandbias)": 1,
        "FILTER marks germline (common_in_exac)": 1,
    }
    notes = {note.topic: (note.detail, note.count) for note in study.notes}
    assert notes["unknown FILTER flags, whose rows were kept"] == ("mine (1)", 1)
    assert notes["rows kept although FILTER is not PASS"][1] == 2
