"""Using a trained model: generation and scoring. No training depends on it."""
