"""Readers and steps of a known cost. This imports little, since spawned workers import it too."""

import time
from dataclasses import dataclass


def compute(seconds):
    end = time.thread_time() + seconds
    while time.thread_time() < end:
        pass


@dataclass
class Reader:
    spend: object  # time.sleep or compute
    seconds: float
    items: int = 24

    def __len__(self):
        return self.items

    def __getitem__(self, index):
        if index >= self.items:
            raise IndexError(index)
        self.spend(self.seconds)
        return index
