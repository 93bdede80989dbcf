"""Each caller's segments and purity, and bad ones."""

import pytest

from evotrail import InputError
from evotrail.loaders.copy_number.purity import read_purities
from evotrail.loaders.copy_number.segments import read_segments
from evotrail.model.genome import Segment
from tests.helpers import read, write

MAF = "Hugo_Symbol Tumor_Sample_Barcode Chromosome Start_Position t_alt_count t_ref_count"
PLAIN = "sample chr start end nMajor nMinor"
# The first segment has 2+1 copies in all cells, and the second 1+0 in few.
CALLERS = {
    "T1.segments.txt": ["sample chr startpos endpos nMajor nMinor", "T1 1 1 900 1 2"],
    "T1.summary.csv": [
        "Sample Chromosome Start^Position End^Position Tumour^TCN Tumour^BCN",
        "T1 1 1 900 3 1",
    ],
    "T1_hisens.cncf.txt": [
        "chrom start end cf.em tcn.em lcn.em",
        "1 1 900 0.6 3 1",
        "23 1 900 0.2 1 NA",
    ],
    "T1_subclones.txt": [
        "chr startpos endpos nMaj1_A nMin1_A frac1_A nMaj2_A nMin2_A",
        "1 1 900 1 1 0.1 2 1",
        "X 1 900 1 0 0.6 1 1",
    ],
    "T1_segments.txt": ["chromosome start.pos end.pos CNt A B", "chr1 1 900 3 2 1"],
    "T1.purple.cnv.somatic.tsv": [
        "chromosome start end copyNumber minorAlleleCopyNumber majorAlleleCopyNumber",
        "chr1 1 900 3.06 0.96 2.1",
        "chrX 1 900 1.5 0.5 1.0",
    ],
    "T1_cluster2.segs.txt": [
        "Sample Chromosome Start_Position.bp. End_Position.bp. Copy_Number MinorCN MajorCN "
        "Cellular_Prevalence",
        "T1 1 1 900 3 1 2 0.95",
        "T1 X 1 900 1 0 1 0.3",
    ],
    "T1.segtab.txt": [
        "sample Chromosome Start.bp End.bp modal.a1 modal.a2 subclonal.a1 subclonal.a2",
        "T1 1 1 900 1 2 0 0",
        "T1 23 1 900 0 1 1 0",
    ],
    "T1.call.cns": ["chromosome start end gene log2 cn cn1 cn2", "chr1 0 900 A,B 0.5 3 2 1"],
}
PURITIES = {
    "T1.purityploidy.txt": ["AberrantCellFraction Ploidy", "0.7 2.1"],
    "T1_confints_CP.txt": [
        "cellularity ploidy.estimate ploidy.mean.cn",
        "0.6 2 2",
        "0.7 2 2",
        "0.9 2 2",
    ],
    "T1_rho_and_psi.txt": ["rho psi ploidy", "ASCAT 0.5 2 2", "FRAC_GENOME 0.7 2 2"],
    "T1_cluster2.params.txt": ["Normal^contamination^estimate: 0.3"],
    "T1_hisens.out": ["#^Facets^version^=^0.6", "#^Purity^=^0.7"],
    "T1.purple.purity.tsv": ["purity normFactor ploidy", "0.7000 0.6 2"],
    "purity.csv": ["Sample Purity", "t1 70"],
}


@pytest.fixture
def calls(tmp_path):
    return write(tmp_path, "calls.maf", MAF, "NF1 T1 1 500 40 60", "NF1 T10 1 500 40 60")


@pytest.mark.parametrize("name", CALLERS)
def test_each_callers_segments(calls, tmp_path, name):
    write(tmp_path / "called", name, *CALLERS[name])
    sample, other = (p.samples[0] for p in read(calls, segments=[tmp_path / "called"]).patients)
    first, *rest = sample.segments
    assert (first.chromosome, first.end, first.whole_alleles()) == ("1", 900, (2, 1))
    assert all(segment.chromosome == "X" and not segment.is_clonal() for segment in rest)
    assert not other.segments


@pytest.mark.parametrize("name", PURITIES)
def test_each_callers_purity_is_found_beside_its_segments(calls, tmp_path, name):
    write(tmp_path / "called", "T1.seg", "ID chrom loc.start loc.end seg.mean", "T1 1 1 900 -0.4")
    write(tmp_path / "called", name, *PURITIES[name])
    (sample,) = read(calls, segments=[tmp_path / "called"]).patients[0].samples
    assert sample.stated_purity == 0.7
    assert sample.segments == [Segment("1", 1, 900, log_ratio=-0.4)]


def test_a_mafs_own_columns(tmp_path):
    header = f"{MAF} ASCN.TOTAL_COPY_NUMBER ASCN.MINOR_COPY_NUMBER ASCN.PURITY ASCN.WGD"
    (patient,) = read(write(tmp_path, "m.maf", header, "NF1 T 1 500 40 60 3 1 0.7 no^WGD")).patients
    assert (patient.variants[0].major, patient.variants[0].minor) == ((2,), (1,))
    assert (patient.samples[0].stated_purity, patient.samples[0].doubled) == (0.7, False)


def test_neighbours_may_share_a_base_or_a_state_and_strangers_are_named(calls, tmp_path):
    rows = [
        "T1 1 100 200 1 0",
        "T1 1 0 100 2 1",
        "T1 1 150 300 1 0",
        "T1 1 0 100 2 1",
        "T2 1 1 9 1 1",
    ]
    study = read(calls, segments=[write(tmp_path, "s.tsv", PLAIN, *rows)])
    places = [segment[1:3] for segment in study.patients[0].samples[0].segments]
    assert places == [(0, 100), (101, 200), (201, 300)]
    notes = {note.topic: note.detail for note in study.notes}
    assert notes["segments left out: no such sample in the study"] == "T2"
    assert notes["samples with no segments"] == "T10"


@pytest.mark.parametrize(
    "rows, message",
    [
        ([PLAIN, "T1 1 1 900 1 1", "T1 1 500 999 2 1"], "row 3.*overlaps that of row 2"),
        ([PLAIN, "T1 1 900 1 1 1"], "before it starts"),
        ([PLAIN, "S1 1 1 900 1 1"], "has 'S1', and the study has 'T1'"),
        ([PLAIN, "T1 17 1 83257441 1 1", "T10 1 1 249250621 1 1"], "builds differ"),
        ([f"{PLAIN} purity", "T1 1 1 900 1 1 3.1"], "purity must be"),
        (["sample chr start end cn", "T1 1 1 900 -2.5"], "log ratios"),
        (["sample chr start end", "T1 1 1 900"], "no column of copy numbers"),
    ],
)
def test_bad_segments_are_refused(calls, tmp_path, rows, message):
    with pytest.raises(InputError, match=message):
        read(calls, segments=[write(tmp_path, "s.tsv", *rows)])


def test_the_mutations_build_must_be_the_segments(tmp_path):
    write(tmp_path, "calls.maf", MAF, "TP53 T1 17 7577120 40 60")
    write(tmp_path, "s.tsv", PLAIN, "T1 17 1 83000000 1 1")
    with pytest.raises(InputError, match=r"the mutations are on GRCh37, and .* on GRCh38"):
        read(tmp_path)
    assert not read(tmp_path, skip_segments=True).patients[0].samples[0].segments


def test_an_arm_event_has_one_name(tmp_path):
    rows = ["P a GL VHL_3:10183764:C:T;loss_3p;TTN_2:179400000:C:T", "P b a gain_7;-14q;17p_LOH"]
    path = write(tmp_path, "clones.tsv", "patient clone parent_clone events", *rows)
    (patient,) = read(path).patients
    assert patient.drivers() == {"VHL", "3p loss", "7p gain", "7q gain", "14q loss", "17p loh"}
    assert patient.trees[0].parents == (-1, 0)
    assert "loss_3p" in {hit.alteration for hit in read(path, keep_names=True).patients[0].variants}


def test_the_callers_real_files(shared):
    files = list((shared / "formats/copy-number").glob("*/*"))
    purities = [path for path in files if "purit" in path.name or "confints" in path.name]
    assert sorted(read_purities(path)[0].purity for path in purities) == [0.87, 0.91, 0.99]
    for path in set(files) - set(purities):
        profiles = read_segments(path)
        assert (
            sum(len(each.segments) for each in profiles) == len(path.read_text().splitlines()) - 1
        )
        assert max(each.detail() for each in profiles) == 2


def test_another_samples_segments_are_not_taken(tmp_path):
    maf = write(tmp_path, "in/m.maf", f"{MAF} Patient_ID", "KRAS P1_T 1 500 40 60 P1")

    def taken(*rows):
        study = read(maf, segments=[write(tmp_path, "s.tsv", PLAIN, *rows)])
        return study.patients[0].samples[0].segments[0].major

    assert taken("P1_N 1 1 900 1 1", "P1_T_old 1 1 900 3 1", "P1_T 1 1 900 2 1") == 2
    with pytest.raises(InputError, match="No sample of the segments"):
        taken("P1_Met2 1 1 900 2 1")
    with pytest.raises(InputError, match="could both be"):
        taken("P1_T_a 1 1 900 2 1", "P1_T_b 1 1 900 3 1")
