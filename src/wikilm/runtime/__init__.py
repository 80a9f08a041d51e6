"""How work is run and shown. Nothing here can change a result, so no stage lists it."""
