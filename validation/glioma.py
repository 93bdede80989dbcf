"""ASCETIC's risk groups in TCGA's gliomas: agreement with the subtypes, and half against half.

python -m validation.glioma DATA_FOLDER
"""

import json
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from zlib import crc32

import pandas as pd

from validation.common import throwaway_graph


def main() -> None:
    data = Path(sys.argv[1])
    subtypes = pd.read_csv(
        data / "glioma-tcga-subtypes/data_clinical_sample.txt", sep="\t", comment="#"
    )
    with throwaway_graph() as db, TemporaryDirectory() as folder:
        for study in ("lgg", "gbm"):
            db.load(data / f"glioma-tcga-{study}", study)
        print(db.ascetic("lgg", "gbm", name="all").to_string(index=False))
        print(db.signatures("all").to_string(index=False))
        joined = db.show("all", "groups").merge(subtypes, left_on="patient", right_on="PATIENT_ID")
        print(pd.crosstab(joined["group"], joined["IDH_CODEL_SUBTYPE"]))

        for study in ("lgg", "gbm"):
            db.export(study=study, out=Path(folder, "whole.json"), replace=True)
            db.drop(study=study)
            whole = json.loads(Path(folder, "whole.json").read_text())
            for half in (0, 1):
                patients = [p for p in whole["patients"] if crc32(p["id"].encode()) % 2 == half]
                Path(folder, "half.json").write_text(json.dumps(whole | {"patients": patients}))
                db.load(Path(folder, "half.json"), f"{study}-{half}")
        for half in (0, 1):
            db.ascetic(f"lgg-{half}", f"gbm-{half}", name="half", confidence=0, replace=True)
            found = db.signatures("half")
            print(f"\nLearned on half {half}: p = {found['p'][0]:.2g}")
            if len(found) == 1:  # no risk groups to apply
                continue
            for study in ("lgg", "gbm"):
                print(
                    study,
                    db.classify("half", f"{study}-{1 - half}").to_string(index=False),
                    sep="\n",
                )


if __name__ == "__main__":
    main()
