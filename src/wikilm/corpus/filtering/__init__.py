"""The filters, which drop lists, stubs and copies. They read the text, so they suit every kind of token."""
