"""When the test split has too much in common with the training split to be trusted."""

MOST_OVERLAP = 0.10  # stock phrases alone can give half of that


def overlap_warning(share: float) -> str | None:
    if share <= MOST_OVERLAP:
        return None
    return (
        f"{share:.0%} of the test split's runs of 13 tokens are also in train, so the test perplexity "
        "is flattered; set filter.duplicates to near, and see docs/corpus.md"
    )
