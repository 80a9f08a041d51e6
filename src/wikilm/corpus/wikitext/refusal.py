"""The limits past which a page, or one call of a template, is refused."""

MAX_CHARACTERS = 4_000_000  # about twice what MediaWiki lets anyone save
MAX_NESTING = 40  # tables within tables

MAX_DEPTH = 100  # templates and parameters within each other, as in MediaWiki
MAX_RULE_GROWTH = 300  # characters that a rule may add, so that nested rules cannot multiply a page
CALL_GROWTH, PAGE_GROWTH = 20_000, 500_000  # characters that definitions may add
CALL_STEPS, PAGE_STEPS = 20_000, 100_000  # templates, parameters and cases that definitions may look at
SPARE = 100  # the steps and characters that a call still has when those of its page are spent


class PageRefused(Exception):
    """A page past one of the limits. `reason` is the key under which it is counted."""

    def __init__(self, reason: str) -> None:
        super().__init__(reason)
        self.reason = reason


class CallRefused(Exception):
    """A call that loops or is past one of the limits. It is dropped, and the rest of its page stays."""
