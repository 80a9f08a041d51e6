from tests.training.conftest import alone_on_the_cpu, corpus  # noqa: F401
