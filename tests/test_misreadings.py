"""Files as pipelines write them, each of a kind that could be misread in silence."""

import json
import tarfile

import pandas as pd
import pytest
import rdata

import evotrail
from evotrail import InputError
from evotrail.model.relations import relate
from evotrail.workflows.building import build
from tests.helpers import read, table, write
from validation.offline import closure_with_trees

MAF = "Hugo_Symbol Tumor_Sample_Barcode Variant_Classification"
COUNTED = f"{MAF} t_alt_count t_ref_count"
PLACED = f"{COUNTED} Chromosome Start_Position Reference_Allele Tumor_Seq_Allele2"
MISSENSE = "Missense_Mutation"


def drivers(study):
    return {patient.id: patient.drivers() for patient in study.patients}


def notes(study):
    return " ".join(f"{note.topic}: {note.detail}" for note in study.notes)


def ordered(study):
    build(study)
    closures = map(closure_with_trees, study.patients)
    return {order[:2] for closure in closures for order in relate(closure)[1]}


def assayed_for(study, name):
    return {p.id for p in study.patients if any(name in study.panels[panel] for panel in p.panels)}


def two_patients(folder, name="calls.maf", first="A", second="B"):
    return write(folder, name, MAF, f"BRAF {first} {MISSENSE}", f"PTEN {second} {MISSENSE}")


def survival(study):
    return [(p.clinical.get("os_months"), p.clinical.get("os_event")) for p in study.patients]


def test_files_with_a_default_barcode_are_different_people(tmp_path):
    for name, gene in (("al", "BRAF"), ("bo", "PTEN")):
        write(tmp_path, f"{name}.vep.maf", MAF, f"{gene} TUMOR {MISSENSE}")
    assert drivers(read(tmp_path)) == {"al": {"BRAF"}, "bo": {"PTEN"}}


def test_a_long_and_a_short_barcode_are_one_sample(tmp_path):
    write(tmp_path, "data_mutations.txt", MAF, f"BRAF TCGA-QQ-0007-01A-11D-A111-08 {MISSENSE}")
    rows = ("SAMPLE_ID PATIENT_ID", "TCGA-QQ-0007-01 TCGA-QQ-0007")
    write(tmp_path, "data_clinical_sample.txt", *rows)
    (patient,) = read(tmp_path).patients
    assert [sample.id for sample in patient.samples] == ["TCGA-QQ-0007-01"]


@pytest.mark.parametrize("barcode", ["cases.submitter_id", "our_code"])
def test_the_id_is_the_column_whose_values_match(tmp_path, barcode):
    header = f"case_id {barcode} demographic.vital_status demographic.days_to_death"
    rows = ("9f-1 A Dead 365.25 '--", "9f-2 B Alive '-- 730.5")
    clinical = write(tmp_path, "export.tsv", f"{header} diagnoses.days_to_last_follow_up", *rows)
    study = read(two_patients(tmp_path), clinical=[clinical])
    assert survival(study) == [(12, True), (24, False)]


@pytest.mark.parametrize("heading", ["ccf_expected_copies", "ASCN.CCF_EXPECTED_COPIES", "ccf_hat"])
def test_the_callers_ccf_outranks_the_vaf(tmp_path, heading):
    rows = (f"BRAF S {MISSENSE} 100 900 1", f"PTEN S {MISSENSE} 300 700 0.4")
    assert ordered(read(write(tmp_path, "m.maf", f"{COUNTED} {heading}", *rows))) == {
        ("BRAF", "PTEN")
    }


def test_a_vaf_and_a_depth_are_read_counts(tmp_path):
    rows = (f"BRAF S {MISSENSE} 0.45 800", f"PTEN S {MISSENSE} 0.1 800")
    variants = read(write(tmp_path, "m.maf", f"{MAF} VAF DP", *rows)).patients[0].variants
    assert [v.alt_reads + v.ref_reads for v in variants] == [(360, 440), (80, 720)]


def test_a_change_in_three_letters_meets_the_list(tmp_path):
    rows = (f"BRAF A {MISSENSE} p.Val600Glu", f"BRAF B {MISSENSE} p.Gly469Ala")
    study = read(
        write(tmp_path, "m.maf", f"{MAF} HGVSp", *rows),
        drivers=write(tmp_path, "list.txt", "BRAF^V600E"),
    )
    assert drivers(study) == {"A": {"BRAF"}, "B": set()}


def test_survival_is_read_only_where_its_unit_is_certain(tmp_path):
    maf = two_patients(tmp_path)
    days = write(tmp_path, "a.tsv", "id OS OS.time PFI PFI.time", "A 1 365.25 1 9", "B 0 730.5 0 9")
    assert survival(read(maf, clinical=[days])) == [(12, True), (24, False)]
    unsure = read(maf, clinical=[write(tmp_path, "b.tsv", "id OS_time OS_event", "A 3 1", "B 4 0")])
    assert survival(unsure)[0][0] is None
    assert "--endpoint OS=os_time,os_event" in notes(unsure)


def test_copy_number_calls_in_rows_are_no_mutations(tmp_path):
    two_patients(tmp_path, "data_mutations.txt")
    rows = ("ERBB2 A 2", "ERBB2 B NA", "RB1 A -2", "MYC A 0", "MYC B 0")
    write(tmp_path, "data_cna_long.txt", "Hugo_Symbol Sample_Id Value", *rows)
    study = read(tmp_path)
    assert drivers(study) == {"A": {"BRAF", "ERBB2 amp", "RB1 del"}, "B": {"PTEN"}}
    assert assayed_for(study, "ERBB2 amp") == {"A"}


@pytest.mark.parametrize("header", ["Case Gene^name", "Tumour Mutated", "who what"])
def test_a_sample_and_a_gene_suffice_under_any_headings(tmp_path, header):
    path = write(tmp_path, "table_s1.tsv", header, "A BRAF", "A TP53", "B PTEN")
    assert drivers(read(path)) == {"A": {"BRAF", "TP53"}, "B": {"PTEN"}}


@pytest.mark.parametrize("header", ["Patient Region", "UPN Timepoint", "Case Sample"])
def test_samples_stay_apart_and_with_their_patients(tmp_path, header):
    rows = ("A R1 BRAF", "A R2 TP53", "B R1 PTEN")
    study = read(write(tmp_path, "t.tsv", f"{header} Gene", *rows))
    assert drivers(study) == {"A": {"BRAF", "TP53"}, "B": {"PTEN"}}
    assert [len(patient.samples) for patient in study.patients] == [2, 1]


@pytest.mark.parametrize(
    "cells", [("missense", "synonymous", "Amplification"), ("V600E", "p.P72=", "Amplification")]
)
def test_effects_are_found_by_their_words(tmp_path, cells):
    rows = map("A {} {}".format, ("BRAF", "TP53", "ERBB2", "RB1"), (*cells, "Deletion"))
    study = read(write(tmp_path, "t.tsv", "Sample Gene Finding", *rows))
    assert drivers(study) == {"A": {"BRAF", "ERBB2 amp", "RB1 del"}}


def test_a_row_of_totals_is_no_patient(tmp_path):
    with pytest.raises(InputError, match="'Total' is no patient"):
        read(write(tmp_path, "t.tsv", "Case Gene", "A BRAF", "Total ~"))


def test_a_column_can_be_named(tmp_path):
    path = write(tmp_path, "t.tsv", "a b c", "X1 A BRAF", "X2 A TP53")
    assert drivers(read(path, columns=["sample=b", "gene=c"])) == {"A": {"BRAF", "TP53"}}
    with pytest.raises(InputError, match="no role 'genes'"):
        read(path, columns=["sample=b", "gene=c", "genes=a"])
    with pytest.raises(InputError, match="No table has a column 'd'"):
        read(path, columns=["sample=b", "gene=c", "ccf=d"])


def test_annovar_and_icgc_tables(tmp_path):
    header = "Chr Start Ref Alt Func.refGene Gene.refGene ExonicFunc.refGene"
    rows = ("7 10 A T exonic BRAF nonsynonymous^SNV", "10 9 A T intronic PTEN .")
    assert drivers(read(write(tmp_path, "A.hg19_multianno.txt", header, *rows))) == {"A": {"BRAF"}}
    header = "icgc_mutation_id icgc_donor_id icgc_sample_id chromosome chromosome_start"
    rows = ("MU1 DO1 SA1 7 10 missense_variant BRAF", "MU1 DO1 SA1 7 10 intron_variant BRAF")
    icgc = write(tmp_path, "ssm.tsv", f"{header} consequence_type gene_affected", *rows[::-1])
    assert drivers(read(icgc)) == {"DO1": {"BRAF"}}


def test_clinical_files_are_found_by_their_meta_files(tmp_path):
    two_patients(tmp_path, "data_mutations.txt")
    write(
        tmp_path, "people.txt", "PATIENT_ID OS_MONTHS OS_STATUS", "A 5 1:DECEASED", "B 6 0:LIVING"
    )
    meta = "cancer_study_identifier: s\ndatatype: PATIENT_ATTRIBUTES\n"
    (tmp_path / "meta_people.txt").write_text(f"{meta}data_filename: people.txt\n")
    assert survival(read(tmp_path)) == [(5, True), (6, False)]


def test_what_was_not_used_is_named(tmp_path):
    write(tmp_path, "m.maf", f"{MAF} subclonal_ccf_est", "BRAF A Odd_Word 1")
    (tmp_path / "about.txt").write_text(
        "The MAF has Hugo_Symbol and Tumor_Sample_Barcode, as ever."
    )
    summary = evotrail.connect(home=tmp_path / ".home").load(tmp_path, "s", dry_run=True)
    assert summary["section"].unique().tolist() == ["stored", "attention", "detail"]
    attention = " ".join(summary["detail"][summary["section"] == "attention"])
    assert all(word in attention for word in ("about.txt", "subclonal_ccf_est", "Odd_Word"))


def test_a_pointer_to_git_lfs_says_what_to_run(tmp_path):
    pointer = "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 9\n"
    (tmp_path / "data_mutations.txt").write_text(pointer)
    with pytest.raises(InputError, match="git lfs pull"):
        read(tmp_path)


def test_a_matrix_without_leading_ids(tmp_path):
    last = read(write(tmp_path, "a.tsv", "BRAF PTEN id", "1 0 A", "1 1 B"))
    assert drivers(last) == {"A": {"BRAF"}, "B": {"BRAF", "PTEN"}}
    numbered = read(write(tmp_path, "b.tsv", "BRAF PTEN", "1 0", "1 1"))
    assert list(drivers(numbered).values()) == [{"BRAF"}, {"BRAF", "PTEN"}]


def test_no_row_is_lost_to_a_quote_or_to_rounding(tmp_path):
    rows = [f"BRAF S{n} {MISSENSE} {note}" for n, note in enumerate(['"a', "b", 'c"', "d"])]
    assert len(read(write(tmp_path, "a.maf", f"{MAF} note", *rows)).patients) == 4
    rows = [f"APC S Nonsense_Mutation {alt} 60 5 1.12E+08 C T" for alt in (40, 9)]
    rounded = read(write(tmp_path, "b.maf", PLACED, *rows))
    assert len(rounded.patients[0].variants) == 2 and "rounded" in notes(rounded)


def test_a_call_that_was_never_made_or_was_withdrawn_is_left_out(tmp_path):
    statuses = {"BRAF": "Somatic Valid", "PTEN": "UNCALLED ~", "RB1": "Somatic Redacted"}
    rows = [f"{gene} S {MISSENSE} 2 300 {status}" for gene, status in statuses.items()]
    study = read(write(tmp_path, "m.maf", f"{COUNTED} Mutation_Status Validation_Status", *rows))
    assert drivers(study) == {"S": {"BRAF"}} and sum(study.left_out.values()) == 2


def test_the_root_of_a_compass_tree_is_germline(tmp_path):
    hits = [("-", "TET2 p.I1762V"), ("Node 0", "IDH2 p.R140Q"), ("Node 1", "FLT3-ITD")]
    nodes = [
        {"name": f"Node {n}", "parent": parent, "SNV": [hit], "CNA": []}
        for n, (parent, hit) in enumerate(hits)
    ]
    (tmp_path / "P_tree.json").write_text(json.dumps({"nodes": nodes}))
    assert ordered(read(tmp_path)) == {("IDH2", "FLT3")}


def test_a_gene_is_found_in_a_longer_name(tmp_path):
    rows = (f"KLLN;PTEN A {MISSENSE}", f"BRAF(NM_1:exon15:c.1T>A) A {MISSENSE}")
    assert drivers(read(write(tmp_path, "m.maf", MAF, *rows))) == {"A": {"BRAF", "PTEN"}}
    header = "mutation_id sample_id cluster_id cellular_prevalence"
    loci = read(write(tmp_path, "P.tsv", header, "BRAF.V600E R 0 1", "NPM1:p.W288fs R 1 0.4"))
    changes = {(v.alteration, v.protein) for v in loci.patients[0].variants if v.driver}
    assert changes == {("BRAF", "p.V600E"), ("NPM1", "p.W288fs")}


def panel(folder, name, *genes):
    text = f"stable_id: {name}\ngene_list: " + "\t".join(genes)
    (folder / f"data_gene_panel_{name}.txt").write_text(text)


def test_each_patient_has_its_own_panel_and_a_stray_call_widens_none(tmp_path):
    rows = [f"{call} {MISSENSE}" for call in ("BRAF A", "PTEN B", "RB1 B", "BRAF C")]
    write(tmp_path, "data_mutations.txt", MAF, *rows)
    rows = ("A A big", "B B small", "C C small")
    write(tmp_path, "data_clinical_sample.txt", "SAMPLE_ID PATIENT_ID SEQ_ASSAY_ID", *rows)
    panel(tmp_path, "big", "BRAF", "PTEN", "NF1", "MLL2", "MLL4")
    panel(tmp_path, "small", "BRAF", "PTEN")
    study = read(tmp_path)
    assert assayed_for(study, "NF1") == assayed_for(study, "KMT2B") == {"A"}
    assert assayed_for(study, "RB1") == {"B"}


def test_an_empty_cell_of_the_panel_matrix_is_not_assayed(tmp_path):
    two_patients(tmp_path, "data_mutations.txt")
    write(tmp_path, "data_sv.txt", "Sample_Id Site1_Hugo_Symbol Site2_Hugo_Symbol", "A EML4 ALK")
    write(tmp_path, "data_gene_matrix.txt", "SAMPLE_ID mutations sv", "A big big", "B big ~")
    panel(tmp_path, "big", "BRAF", "PTEN", "ALK")
    assert assayed_for(read(tmp_path), "ALK fusion") == {"A"}


def test_an_exome_does_not_assay_the_promoter_of_tert(tmp_path):
    maf = two_patients(tmp_path)
    assert assayed_for(read(maf, panels=["exome"]), "TERT") == set()
    assert assayed_for(read(maf, panels=["genome"]), "TERT") == {"A", "B"}


def test_tools_are_read_under_their_own_file_names(tmp_path):
    header = "CASE_ID SAMPLE CHR POS REF ALT CCF_PHYLO treeCLUSTER"
    write(tmp_path, "a/P/Trees/treeTable.tsv", header, "P R 7 5 A T 1 1", "P R 9 6 A T 0.3 2")
    write(tmp_path, "a/P/Trees/allTrees.txt", "###^1^trees", "#^tree^1", "1 2")
    assert [(p.id, len(p.clones)) for p in read(tmp_path / "a").patients] == [("P", 2)]
    rows = ("mutation_id clone_id sample_id ccf", "BRAF:1 0 R 0.5", "PTEN:2 1 R 0.5")
    write(tmp_path, "b/P/TABLE.tsv", *rows)
    write(tmp_path, "b/P/TREE.nwk", "((1)0)root;")
    assert ordered(read(tmp_path / "b")) == {("BRAF", "PTEN")}
    for number, tree in enumerate(["((1)0)root;", "((0)1)root;"]):
        write(tmp_path, f"P/t_{number}/t_{number}_results_table.tsv", *rows)
        write(tmp_path, f"P/t_{number}/t_{number}.nwk", tree)
    assert [len(patient.trees) for patient in read(tmp_path / "P").patients] == [2]


def test_oddities_in_what_is_not_read_do_no_harm(tmp_path):
    comments = ["##contig=<ID=scaffold,length=1000>" * 3] * 3000
    row = f"BRAF S {MISSENSE} __UNKNOWN__ __UNKNOWN__ Z@rich"
    path = write(tmp_path, "m.maf", *comments, f"{COUNTED} Center", row)
    path.write_bytes(path.read_bytes().replace(b"@", b"\xfc"))
    assert drivers(read(path)) == {"S": {"BRAF"}}
    path.write_bytes(path.read_bytes().replace(b"\tS\t", b"\tS\xfc\t"))
    with pytest.raises(InputError, match="UTF-8"):
        read(path)


def test_clinical_data_from_r_and_by_visit(tmp_path):
    maf = two_patients(tmp_path)
    frame = pd.DataFrame({"id": ["A", "B"], "OS_MONTHS": [5.0, 6.0], "OS_STATUS": [1, 0]})
    rdata.write_rda(tmp_path / "people.RData", {"people": frame.astype({"id": object})})
    assert survival(read(maf, clinical=[tmp_path / "people.RData"])) == [(5, True), (6, False)]
    header = "id vital_status days_to_last_followup days_to_death"
    rows = ("A Dead ~ 730.5", "A Alive 100 ~", "B Alive 365.25 400", "B Alive 20 ~")
    study = read(maf, clinical=[write(tmp_path, "visits.tsv", header, *rows)])
    assert survival(study)[0] == (24, True)
    assert "alive with a day of death" in notes(study)


def test_codes_stay_text(tmp_path):
    rows = ("A 1E5 12345678901234567891 1.5e-3", "B 2E4 12345678901234567892 2")
    clinical = write(tmp_path, "c.tsv", "id well code dose", *rows)
    values = read(two_patients(tmp_path), clinical=[clinical]).patients[0].clinical
    assert values == {"well": "1E5", "code": "12345678901234567891", "dose": 0.0015}


def test_a_tree_that_breaks_the_sum_rule_is_counted(tmp_path):
    ccfs = ("R1:1;R2:1 1 TRUE TRUE", "R1:0.9;R2:0.5 2 TRUE FALSE", "R1:0.5;R2:0.9 3 TRUE FALSE")
    study = read(table(tmp_path, *(f"P G{n} {ccf}" for n, ccf in enumerate(ccfs))))
    build(study)
    assert "breaks the sum rule" in notes(study)


def test_a_table_of_clones(tmp_path):
    rows = ("P 1 GL VHL;loss_3p", "P 2 1 PBRM1_3:52600:C:T", "P 3 1.0 ~")
    study = read(write(tmp_path, "c.tsv", "patient clone parent events", *rows))
    assert ordered(study) == {("VHL", "PBRM1"), ("3p loss", "PBRM1")}
    with pytest.raises(InputError, match="the parent of clone 2, 7, has no row"):
        read(write(tmp_path, "c.tsv", "patient clone parent events", rows[0], "P 2 7 TP53"))


def test_a_matrix_of_cells(tmp_path):
    write(tmp_path, "P.geneNames", "BRAF_Chr7_140", "PTEN_Chr10_89")
    write(tmp_path, "P.csv", "1^" * 60 + "3^0", "1^" * 30 + "0^" * 30 + "0^0")
    assert ordered(read(tmp_path)) == {("BRAF", "PTEN")}
    write(tmp_path, "P.geneNames", "BRAF")
    with pytest.raises(InputError, match="a row for each of the 1 names"):
        read(tmp_path)


@pytest.mark.parametrize("damage", ["checksum", "cut gz", "cut tar", "cut maf"])
def test_a_damaged_file_is_refused(tmp_path, damage):
    rows = [f"BRAF S{n} {MISSENSE} 40 60 7 {n + 1} A T" for n in range(50)]
    path = maf = write(tmp_path, "data_mutations.txt", PLACED, *rows)
    if damage != "cut maf":
        path = tmp_path / ("s.tar" if damage == "cut tar" else "s.tar.gz")
        with tarfile.open(path, "w" if damage == "cut tar" else "w:gz") as archive:
            archive.add(maf, maf.name)
            end_of_first = archive.offset
            archive.add(write(tmp_path, "c.txt", "id age", "S1 5"), "data_clinical.txt")
    whole = path.read_bytes()
    assert len(read(path).patients) == 50
    if damage == "checksum":
        path.write_bytes(whole[:-8] + bytes([whole[-8] ^ 1]) + whole[-7:])
    else:
        path.write_bytes(whole[: end_of_first if damage == "cut tar" else -9])
    with pytest.raises(InputError, match=r"damaged|cut short"):
        read(path)


@pytest.mark.parametrize(
    "folder", ["data/aml-morita-trees", "data/tracerx100-peer-trees", "formats/infscite"]
)
def test_real_folders_with_several_tools_files_load_as_they_stand(shared, folder):
    assert read(shared / folder).patients[0].variants
