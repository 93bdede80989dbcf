"""Somatic VCFs, in the layouts of their callers and annotators."""

import pytest

from evotrail import InputError
from tests.helpers import read, write

VEP = '##INFO=<ID=CSQ,Number=.,Type=String,Description="From^VEP.^Format:^{}">'.format(
    "Allele|Consequence|SYMBOL|HGVSp|CANONICAL"
)
SNPEFF = '##INFO=<ID=ANN,Number=.,Type=String,Description="Functional^annotations">'
KRAS = "chr12 25 . C T . PASS CSQ=T|missense_variant|KRAS|P1:p.Gly12Asp|YES"
TP53 = "chr17 75 . GA G . PASS CSQ=-|frameshift_variant|TP53||YES"
NORMAL_FIRST = (f"{KRAS} GT:AD 0/0:90,0 0/1:60,40", f"{TP53} GT:AD 0/0:90,0 0/1:90,10")


def vcf(folder, name, columns, *rows, header=(VEP,)):
    titles = f"#CHROM POS ID REF ALT QUAL FILTER INFO FORMAT {columns}"
    return write(folder, name, "##fileformat=VCFv4.2", *header, titles, *rows)


def mutect2(folder):
    vcf(folder, "P.vcf", "x y", *NORMAL_FIRST, header=(VEP, "##tumor_sample=y"))


def calls(study):
    return {
        (patient.id, v.alteration, v.variant, v.alt_reads, v.ref_reads)
        for patient in study.patients
        for v in patient.variants
    }


EXPECTED = {("y", "KRAS", "12:25:C>T", (40,), (60,)), ("y", "TP53", "17:76:A>-", (10,), (90,))}


@pytest.mark.parametrize("line", ["##tumor_sample=y", "##normal_sample=x", "##sageVersion=3.4"])
def test_the_header_says_which_is_the_tumour(tmp_path, line):
    assert calls(read(vcf(tmp_path, "P.vcf", "x y", *NORMAL_FIRST, header=(VEP, line)))) == EXPECTED


def test_the_tumour_is_never_guessed(tmp_path):
    path = vcf(tmp_path, "P.vcf", "x y", *NORMAL_FIRST)
    with pytest.raises(InputError, match="which of x, y is the tumour"):
        read(path)
    assert calls(read(path, columns=["tumour=y*"])) == EXPECTED


def test_strelkas_two_files_are_one_sample(tmp_path):
    snv = f"{KRAS} DP:AU:CU:GU:TU 90:0,0:90,91:0,0:0,0 100:0,0:60,65:0,0:40,44"
    indel = f"{TP53} TAR:TIR 90,91:0,0 90,95:10,12"
    vcf(tmp_path, "y.somatic.snvs.vcf", "NORMAL TUMOR", snv)
    vcf(tmp_path, "y.somatic.indels.vcf", "NORMAL TUMOR", indel)
    assert calls(read(tmp_path)) == EXPECTED


def test_each_allele_has_its_own_effect_and_failed_calls_are_counted(tmp_path):
    effects = "ANN=A|synonymous_variant|LOW|KRAS,T|missense_variant|MODERATE|KRAS"
    rows = (
        f"12 25 . C A,T . PASS {effects} AD 90,0,0 55,5,40",
        "17 75 . G T . weak_evidence ANN=T|stop_gained|HIGH|TP53 AD 90,0 98,2",
    )
    study = read(vcf(tmp_path, "y.vcf", "NORMAL TUMOR", *rows, header=(SNPEFF,)))
    (driver,) = (variant for variant in study.patients[0].variants if variant.driver)
    assert (driver.variant, driver.alt_reads, driver.ref_reads) == ("12:25:C>T", (40,), (60,))
    assert study.left_out == {"FILTER is not PASS (weak_evidence)": 1}


def test_tumours_that_share_a_normal_are_one_patient(tmp_path):
    row = f"{KRAS} GT:AD 0/0:90,0 0/1:60,40 0/0:100,0"
    study = read(vcf(tmp_path, "P.vcf", "n a b", row, header=(VEP, "##normal_sample=n")))
    assert calls(study) == {("P", "KRAS", "12:25:C>T", (40, 0), (60, 100))}


def test_a_vcf_without_genes_or_cut_short_is_refused(tmp_path):
    with pytest.raises(InputError, match="VEP or SnpEff"):
        read(vcf(tmp_path, "P.vcf", "NORMAL TUMOR", "1 5 . A T . PASS . AD 9,0 5,4", header=()))
    with pytest.raises(InputError, match="cut short"):
        read(vcf(tmp_path, "P.vcf", "NORMAL TUMOR", NORMAL_FIRST[0], f"{TP53} GT:AD 0/0"))


def test_the_callers_own_files(shared):
    folder = shared / "formats/vcf"
    for name in ("mutect2_vep_HCC1395", "merged_mutect2_strelka2_vep_HCC1395"):
        (patient,) = read(folder / f"{name}.vcf.gz").patients
        changes = {(v.alteration, v.protein) for v in patient.variants if v.driver}
        assert ("TP53", "p.R175H") in changes
    assert read(folder / "sage_purple_COLO829.vcf.gz").patients[0].variants
    assert read(folder / "snpeff_cancer.ann.vcf").patients[0].id == "Patient_01_Somatic"


def test_people_with_one_sample_name_stay_apart(tmp_path):
    for name, row in zip("PQ", NORMAL_FIRST, strict=True):
        vcf(tmp_path, f"{name}.vcf", "N T", row, header=(VEP, "##tumor_sample=T"))
    assert {call[:2] for call in calls(read(tmp_path))} == {("P", "KRAS"), ("Q", "TP53")}


def test_two_callers_files_of_one_tumour_are_joined_and_an_unfiltered_one_is_not(tmp_path):
    header = (VEP, "##tumor_sample=y")
    vcf(tmp_path, "P.mutect2.filtered.vcf", "x y", NORMAL_FIRST[0], header=header)
    vcf(tmp_path, "P.strelka.somatic_indels.vcf", "NORMAL TUMOR", NORMAL_FIRST[1])
    warning = "##filtering_status=Warning:^unfiltered^Mutect^2^calls."
    artefact = NORMAL_FIRST[0].replace("25", "26").replace("PASS", ".")
    vcf(tmp_path, "P.mutect2.vcf", "x y", artefact, header=(*header, warning))
    assert calls(read(tmp_path)) == EXPECTED


def test_another_tumour_is_no_normal_and_a_stray_read_is_no_call(tmp_path):
    row = f"{KRAS} GT:AD 0/1:60,40 0/1:50,50 0/0:190,1"
    path = vcf(tmp_path, "cohort.vcf", "a b c", row)
    assert {call[0] for call in calls(read(path, columns=["tumour=a"]))} == {"a"}
    assert {call[0] for call in calls(read(path, columns=["tumour=*"]))} == {"a", "b"}


def test_a_contact_of_the_protein_hides_no_missense(tmp_path):
    effects = "T|structural_interaction_variant|HIGH|TP53|G|interaction"
    effects += ",T|missense_variant|MODERATE|TP53|G|transcript"
    row = f"17 75 . C T . PASS ANN={effects} AF:DP 0:50 0.4:100"
    (variant,) = (
        read(vcf(tmp_path, "y.vcf", "NORMAL TUMOR", row, header=(SNPEFF,))).patients[0].variants
    )
    assert variant.driver and variant.alt_reads == (40,)
