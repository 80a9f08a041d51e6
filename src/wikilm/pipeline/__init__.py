"""What a stage runs inside. Nothing here can change a result, so no stage lists it."""
