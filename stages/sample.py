"""Let the model continue each prompt, and read one validation passage."""

from stages import Stage, run
from wikilm.formats.id_shards import Split
from wikilm.inference.params import SampleParams
from wikilm.inference.samples import (
    continue_prompts,
    opening_passage,
    opening_prompts,
    warn_of_unknown_words,
    write_samples,
)
from wikilm.inference.shading import shade, write_passage
from wikilm.model.store import load_model
from wikilm.pipeline.paths import ENCODED, MODEL, PASSAGE, SAMPLES, SAMPLES_PAGE
from wikilm.tracking.runs import add_to_run


def main(stage: Stage) -> None:
    params, model, valid = stage.params(SampleParams), load_model(MODEL), Split.open(ENCODED, "valid")
    model.vocabulary.require_match(ENCODED, "the model")
    warn_of_unknown_words(model, params.prompts or ())
    prompts = params.prompts or opening_prompts(valid, model.vocabulary)
    write_samples(continue_prompts(model, prompts, params), SAMPLES, SAMPLES_PAGE)
    write_passage(PASSAGE, shade(model, *opening_passage(valid, model.vocabulary)))
    add_to_run(stage.name, stage.all_params)


if __name__ == "__main__":
    run("sample", main)
