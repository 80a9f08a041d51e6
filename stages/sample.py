"""Let the model continue each prompt."""

from stages import Stage, run
from wikilm.model.store import load_model
from wikilm.pipeline.paths import MODEL, SAMPLES, SAMPLES_PAGE
from wikilm.report.params import SampleParams
from wikilm.report.samples import Sample, write_samples
from wikilm.tracking.results import add_to_run


def main(stage: Stage) -> None:
    params, model = stage.params(SampleParams), load_model(MODEL)
    samples = [
        Sample(prompt, model.generate(prompt, params.words, params.temperature, seed=params.seed + number))
        for number, prompt in enumerate(params.prompts)
    ]
    write_samples(samples, SAMPLES, SAMPLES_PAGE)
    add_to_run(stage.name, stage.all_params)


if __name__ == "__main__":
    run("sample", main)
