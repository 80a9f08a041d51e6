"""`wikilm compare`: which of several runs is better, and whether that is more than noise."""
