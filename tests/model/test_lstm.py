import pytest
import torch

from wikilm.model.catalog import NetworkConfig
from wikilm.model.lstm import LSTM
from wikilm.model.network import INPUT_GAIN, OUTPUT_GAIN


@pytest.fixture
def network():
    torch.manual_seed(0)
    return LSTM(NetworkConfig(words=30, hidden=12, embedding=8, layers=2))


def test_it_computes_what_torchs_own_modules_do(network):
    tokens = torch.randint(30, (7, 3))
    x = network.embedding(tokens) * INPUT_GAIN
    for layer in network.layers:
        x, _ = layer(x)
    features, _ = network(tokens, network.initial_state(3))
    torch.testing.assert_close(features, network.norm(network.projection(x)) * OUTPUT_GAIN)


def test_a_dropped_recurrent_weight_gets_no_gradient(network):
    mask = torch.ones(48, 12)
    mask[:, 5] = 0
    vectors, masks = torch.randn(7, 3, 8), {"0.recurrent": mask}
    features, _ = network.read(
        torch.ones(7, 3), vectors, None, network.initial_state(3), masks, torch.float32
    )
    features[..., 0].sum().backward()
    assert torch.equal(network.layers[0].weight_hh_l0.grad != 0, mask.bool())
