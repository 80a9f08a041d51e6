"""Train a model of your own on the project's shards, and learn whether its loop waits for them."""

import torch

import wikilm

data = wikilm.dataset("train", seq_len=32)
loader = wikilm.audit(torch.utils.data.DataLoader(data, batch_size=16, shuffle=True))
device, words = "cuda" if torch.cuda.is_available() else "cpu", len(data.vocabulary)
model = torch.nn.Sequential(torch.nn.Embedding(words, 64), torch.nn.Linear(64, words)).to(device)
optimizer = torch.optim.Adam(model.parameters(), lr=0.01)

for _, batch in zip(range(100), loader, strict=False):  # batch: [16, 33] ids
    inputs, targets = batch[:, :-1].to(device), batch[:, 1:].to(device)
    loss = torch.nn.functional.cross_entropy(model(inputs).flatten(0, 1), targets.flatten())
    optimizer.zero_grad()
    loss.backward()
    optimizer.step()

print(f"Last loss: {loss.item():.2f}\n{loader.report()}")
