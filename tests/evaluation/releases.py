"""Small releases for tests."""

import json

import pandas as pd

MEASURES = {"score": 1, "log_likelihood": 1, "pda": -1}
RANKINGS = pd.DataFrame(
    [
        ("PP-V", "an Herz legen", "ans Herz legen", 30, 1, "idiom", 0.9, 10.0, 0.1),
        ("PP-V", "in Stadt wohnen", "in der Stadt wohnen", 4, 2, "other", 0.8, 50.0, 0.9),
        ("PP-V", "zu Schluss kommen", "zum Schluss kommen", 20, 3, "svc", 0.7, 30.0, 0.3),
        ("PP-V", "auf Bus warten", "auf den Bus warten", 10, 4, "other", 0.6, 40.0, None),
        ("PP-V", "in Frage stellen", "in Frage stellen", 3, 5, "idiom", 0.5, 20.0, 0.2),
        ("NP-V", "Brot kaufen", "Brot kaufen", 9, 1, "other", 0.9, 5.0, None),
        ("NP-V", "Weiche stellen", "die Weichen stellen", 8, 2, "idiom", 0.4, 9.0, None),
    ],
    columns=["pattern", "lemmas", "expression", "frequency", "rank", "kind", *MEASURES],
)


def publish(out, rankings=RANKINGS, language="de", measures=MEASURES, **tables):
    folder = out / "rank" / "latest"
    for name, table in {"rankings": rankings, **tables}.items():
        (folder / name).mkdir(parents=True, exist_ok=True)
        table.to_parquet(folder / name / "part-0.parquet", index=False)
    (folder / "_manifest.json").write_text(json.dumps({"settings": {"language": language}, "measures": measures}))
    return out
