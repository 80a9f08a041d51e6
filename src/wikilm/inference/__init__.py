"""Using a trained model: generation, scoring and exports. Training does not depend on this package."""
