"""Where a training loop's time goes."""
