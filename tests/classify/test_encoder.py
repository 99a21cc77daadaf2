"""The encoder's plumbing on a tiny random model, and its worth on the default one."""

import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from idiom_spark.annotate import annotate
from idiom_spark.classify import bert, encoder, judge, torch_encoder
from idiom_spark.classify.labelling import train, without_labels
from idiom_spark.classify.model import Model
from idiom_spark.classify.reading import read_uses
from idiom_spark.classify.scoring import figures
from idiom_spark.errors import IdiomSparkError
from idiom_spark.text.tokens import WORD
from tests.classify.sample import planted, use

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(not torch_encoder.is_installed(), reason="needs the extra `encoder`"),
]


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    import tokenizers
    import torch
    import transformers

    folder = tmp_path_factory.mktemp("encoder")
    words = ["[PAD]", "[UNK]", *sorted({word for each in planted(30) for word in WORD.findall(each.text)})]
    tokeniser = tokenizers.Tokenizer(tokenizers.models.WordLevel({word: n for n, word in enumerate(words)}, "[UNK]"))
    tokeniser.pre_tokenizer = tokenizers.pre_tokenizers.Whitespace()
    transformers.PreTrainedTokenizerFast(tokenizer_object=tokeniser, pad_token="[PAD]").save_pretrained(folder)
    torch.manual_seed(0)
    sizes = {"hidden_size": 32, "intermediate_size": 32, "num_hidden_layers": 4, "num_attention_heads": 2}
    transformers.BertModel(transformers.BertConfig(vocab_size=len(words), **sizes)).save_pretrained(folder)
    return str(folder)


def test_a_model_from_a_folder_is_trained_saved_and_reused(tiny, tmp_path):
    model, uses = train("encoder", planted(30), "de", tiny), planted(9, seed=1)
    probabilities = model.probabilities(uses, "de")
    assert np.mean((probabilities >= 0.5) == [each.label == "idiomatic" for each in uses]) >= 0.9
    model.save(tmp_path / "model.npz")
    assert (Model.load(tmp_path / "model.npz").probabilities(uses, "de") == probabilities).all()
    assert encoder.load(tiny) is encoder.load(tiny)


def test_a_use_keeps_its_vector_beside_a_longer_one(tiny):
    short, long = use("Ente <b>ins</b> <b>Wasser</b> <b>fallen</b>"), planted(1)[0]
    alone, beside = (encoder.encode(tiny, uses) for uses in ([short], [long, short]))
    assert beside[1] == pytest.approx(alone[0], abs=0.05)
    assert beside[0] != pytest.approx(alone[0], abs=0.05)


def test_marks_that_lie_far_apart_both_reach_the_encoder(tiny):
    ids, marks = encoder.tokenise(encoder.load(tiny).tokeniser, use(f"<b>fallen</b> {'Ente ' * 900}<b>Wasser</b>"))
    assert (len(ids), marks[0], marks[-1], marks.sum()) == (encoder.MAX_TOKENS, True, True, 2)


def test_onnx_runtime_gives_the_vectors_of_pytorch(tiny):
    ids = [list(range(2, 20)), [5, 3]]
    theirs = torch_encoder.Transformer(Path(tiny), encoder.LAYERS, encoder.MAX_TOKENS).states(ids)
    assert isinstance(encoder.load(tiny), bert.Bert)
    for own, expected in zip(encoder.load(tiny).states(ids), theirs, strict=True):
        assert own == pytest.approx(expected, abs=0.05)


def test_a_folder_without_a_model_is_named(tmp_path):
    with pytest.raises(IdiomSparkError, match="cannot be loaded"):
        encoder.load(str(tmp_path))


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ("missing", "no such folder"),
        ("t5", "sequence-to-sequence"),
        ("vit", "no encoder of text"),
        ("no tokeniser", "okeni[sz]er"),
        ("cut weights", "cannot be loaded"),
        ("other weights", "its weights lack"),
    ],
)
def test_an_unusable_encoder_is_refused_with_its_cause(tiny, tmp_path, fault, cause):
    import transformers

    folder = tmp_path / "model" if fault == "missing" else shutil.copytree(tiny, tmp_path / "model")
    if fault in ("t5", "vit"):
        transformers.AutoConfig.for_model(fault).save_pretrained(folder)
    elif fault == "no tokeniser":
        for file in folder.glob("tokenizer*"):
            file.unlink()
    elif fault == "cut weights":
        (folder / "model.safetensors").write_bytes((folder / "model.safetensors").read_bytes()[:3000])
    elif fault == "other weights":
        transformers.AutoConfig.from_pretrained(tiny, num_hidden_layers=8).save_pretrained(folder)
    with pytest.raises(IdiomSparkError, match=cause):
        encoder.load(str(folder))


ON_A_CLUSTER = """
import shutil, sys
from functools import partial
from idiom_spark.classify import encoder, judge
from idiom_spark.execution.session import start_spark
from idiom_spark.pipelines.label import _spread

folder, uses = sys.argv[1], judge.examples()[:2]
expected = encoder.encode(folder, uses)
spread = _spread(start_spark("test", {"spark.master": "local-cluster[1,1,1024]"}), folder)
shutil.rmtree(folder)
(found,) = spread(partial(encoder.encode, folder), [uses])
assert abs(found - expected).max() < 0.05
"""


def test_executors_get_a_folder_that_their_disk_lacks(tiny, tmp_path):
    folder = shutil.copytree(tiny, tmp_path / "my encoder")
    done = subprocess.run([sys.executable, "-c", ON_A_CLUSTER, folder], capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr[-2000:]


def test_the_default_labels_german_without_labels(data):
    uses = read_uses(data / "gold" / "konvens-train.tsv.gz")[::46]
    called_literal = without_labels("examples", uses, "de") < 0.5
    assert figures(np.array([each.label == "literal" for each in uses]), called_literal)["f1"] > 0.6


def test_the_stored_direction_is_that_of_the_examples():
    vectors = encoder.encode(encoder.DEFAULT_ENCODER, judge.examples())
    stored, found = np.array(judge.fitted()["direction"]), judge.direction_of(vectors, judge.examples())
    assert judge.along(vectors, stored) == pytest.approx(judge.along(vectors, found), abs=0.05)


def test_annotate_tells_a_cat_on_the_arm_from_the_idiom():
    text = "Sie nahm die Katze auf den Arm.\nDu willst mich wohl auf den Arm nehmen!"
    assert annotate(text, ["jdn. auf den Arm nehmen"], "de", parser="none")["label"].tolist() == [
        "literal",
        "idiomatic",
    ]
