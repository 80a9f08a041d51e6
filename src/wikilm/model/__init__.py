"""The networks, their output head, exact scoring, and the model folder."""
